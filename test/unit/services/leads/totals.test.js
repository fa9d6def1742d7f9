import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dateOf, dayOf } from '../../../../services/leads/stats/days.ts';
import { groupBy } from '../../../../services/base/group-by.ts';
import { dailyViews, gain, inOrder, summarise } from '../../../../services/leads/stats/totals.ts';
import { dateIn } from '../../../support/stats-model.js';

const dayAt = (hour) => Math.floor(hour / 24);

function viewsByDay(readings) {
  const days = [...groupBy(readings, ([hour]) => String(dayAt(hour)))];
  return dailyViews(Object.fromEntries(days.map(([day, each]) => [day, summarise(inOrder(each))])));
}

test.each([
  [100, 130, 30],
  [100, 100, 0],
  [100, 90, 0],
  [100, 89, 89],
  [100, 0, 0],
])('a counter that goes from %i to %i has gained %i views', (before, after, views) => {
  expect(gain(before, after)).toBe(views);
});

test('daily figures are the views that really came, under repeats, disorder and restarts', () => {
  const step = fc.record({
    hours: fc.integer({ min: 1, max: 60 }),
    views: fc.nat(50),
    restarts: fc.boolean(),
  });
  const history = fc
    .tuple(fc.nat(1000), fc.array(step, { maxLength: 40, size: 'max' }))
    .chain(([first, steps]) => {
      const readings = [[0, first]];
      const came = new Map([[0, 0]]);
      for (const { hours, views, restarts } of steps) {
        const [before, total] = readings.at(-1);
        const hour = before + hours;
        // Nobody can see a restart after which the counter is about as high again.
        readings.push([hour, restarts && views < 0.9 * total ? views : total + views]);
        came.set(dayAt(hour), (came.get(dayAt(hour)) ?? 0) + views);
      }
      const arrivals = fc
        .subarray(readings)
        .map((repeats) => [...readings, ...repeats])
        .chain((all) => fc.shuffledSubarray(all, { minLength: all.length }));
      return fc.tuple(fc.constant({ before: first, views: came }), arrivals);
    });
  fc.assert(
    fc.property(history, ([truth, arrivals]) => void expect(viewsByDay(arrivals)).toEqual(truth)),
    { seed: 6, numRuns: 300 },
  );
});

test("a day is the zone's own, also around a change of its clocks", () => {
  const zones = fc.constantFrom(
    'Europe/Amsterdam',
    'America/Santiago',
    'Asia/Kathmandu',
    'Pacific/Kiritimati',
  );
  const changes = fc.constantFrom('2026-03-29', '2026-10-25', '2026-04-05', '2026-09-06').map(Date.parse);
  const property = fc.property(
    zones,
    changes,
    fc.integer({ min: -100, max: 100 }),
    fc.nat(1),
    (zone, change, quarters, early) => {
      const at = change + quarters * 900_000 - early;
      expect(dateOf(dayOf(at, zone))).toBe(dateIn(zone)(at));
    },
  );
  fc.assert(property, { seed: 6, numRuns: 500 });
});
