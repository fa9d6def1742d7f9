import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isoOf } from '../../../../../services/fleet/history/show-point.ts';

test('a time is written as Date writes it', () => {
  const times = fc.tuple(fc.integer({ min: 0, max: 2 ** 47 }), fc.integer({ min: 0, max: 86_400_000 }));
  fc.assert(
    fc.property(times, ([at, later]) => {
      for (const each of [at, at + later]) expect(isoOf(each)).toBe(new Date(each).toISOString());
    }),
    { seed: 1, numRuns: 1000 },
  );
});
