import { expect, test } from 'vitest';
import { dayIn } from '../../../../services/console/app/kit/days.ts';
import { instantOf } from '../../../../services/console/app/kit/wall-time.ts';

test.each([
  ['2027-01-31T09:00', 'UTC', '2027-01-31T09:00:00Z'],
  ['2027-01-31T09:00', 'Asia/Kathmandu', '2027-01-31T03:15:00Z'],
  ['2027-03-28T01:30', 'Europe/Amsterdam', '2027-03-28T00:30:00Z'],
  ['2027-03-28T03:30', 'Europe/Amsterdam', '2027-03-28T01:30:00Z'],
  ['2027-03-14T04:00', 'America/Chicago', '2027-03-14T09:00:00Z'],
])('%s in %s is %s', (local, zone, instant) => {
  expect(Date.parse(instantOf(local, zone))).toBe(Date.parse(instant));
});

test("a day is the zone's own", () => {
  const at = Date.parse('2027-01-31T12:00:00Z');
  expect([dayIn('UTC', at), dayIn('Pacific/Auckland', at)]).toEqual(['2027-01-31', '2027-02-01']);
});
