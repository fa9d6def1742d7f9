import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quietUntil } from '../../../../services/courier/channels/quiet-hours.ts';

const MINUTE = 60_000;
const clock = (minutes) => new Date(minutes * MINUTE).toISOString().slice(11, 16);

function slowModel(now, { from, until }, timeZone) {
  const wall = new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' });
  const isQuiet = (time) => (from < until ? time >= from && time < until : time >= from || time < until);
  if (!isQuiet(wall.format(now))) return undefined;
  let at = now - (now % MINUTE);
  while (isQuiet(wall.format(at))) at += MINUTE;
  return at;
}

test('agrees with reading the wall clock each minute, around changes of the clock', () => {
  const change = fc.constantFrom(
    ['Europe/Amsterdam', '2026-03-29T01:00Z'],
    ['Europe/Amsterdam', '2026-10-25T01:00Z'],
    ['America/St_Johns', '2026-03-08T05:30Z'],
    ['Australia/Lord_Howe', '2026-04-04T15:00Z'],
    ['Asia/Kathmandu', '2026-06-01T00:00Z'],
  );
  const times = fc.uniqueArray(fc.nat(1439).map(clock), { minLength: 2, maxLength: 2 });
  fc.assert(
    fc.property(change, fc.integer({ min: -5e7, max: 1e7 }), times, ([zone, at], shift, [from, until]) => {
      const given = [Date.parse(at) + shift, { from, until }, zone];
      expect(quietUntil(...given)).toBe(slowModel(...given));
    }),
    { seed: 5, numRuns: 300 },
  );
});

test.each([
  ['a short night', '2026-03-28T22:00Z', '07:00', '2026-03-29T05:00Z'],
  ['a long night', '2026-10-24T22:00Z', '07:00', '2026-10-25T06:00Z'],
  ['an end that the clock skips', '2026-03-28T22:00Z', '02:30', '2026-03-29T01:00Z'],
  ['an end that comes twice', '2026-10-24T22:00Z', '02:30', '2026-10-25T00:30Z'],
])('%s', (_name, now, until, end) => {
  expect(quietUntil(Date.parse(now), { from: '22:00', until }, 'Europe/Amsterdam')).toBe(Date.parse(end));
});
