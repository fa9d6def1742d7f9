import { expect, test } from 'vitest';
import { rangeOfDays } from '../../../../services/console/app/kit/days.ts';
import { stretchesOf } from '../../../../services/console/app/fleet/stretches.ts';

test.each([
  ['Europe/Amsterdam', '2024-03-31', '2024-03-30T23:00:00.000Z', '2024-03-31T21:59:59.999Z'],
  ['Asia/Kathmandu', '2024-01-01', '2023-12-31T18:15:00.000Z', '2024-01-01T18:14:59.999Z'],
  ['Pacific/Kiritimati', '2024-01-01', '2023-12-31T10:00:00.000Z', '2024-01-01T09:59:59.999Z'],
  // This day has no midnight.
  ['America/Santiago', '2024-09-08', '2024-09-08T04:00:00.000Z', '2024-09-09T02:59:59.999Z'],
])('the day in %s', (zone, day, from, to) => {
  expect(rangeOfDays(day, day, zone)).toEqual({ from, to });
});

test('a track is cut at gaps, but not for one missed slot or one jump', () => {
  const [a, b, jump, c, d, e] = [0, 5, 10, 15, 25, 36].map((minute) => ({
    at: new Date(minute * 60_000).toISOString(),
  }));
  expect(stretchesOf([a, b, { ...jump, jump: true }, c, d, e], 300_000)).toEqual([[a, b, c, d], [e]]);
});
