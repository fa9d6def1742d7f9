import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Roster } from '../../../sdk/roster.ts';

test('holds what a Set would', () => {
  const items = Array.from({ length: 6 }, (_none, id) => ({ id }));
  const steps = fc.array(fc.tuple(fc.constantFrom('add', 'delete'), fc.constantFrom(...items)), {
    size: 'medium',
  });
  fc.assert(
    fc.property(steps, (all) => {
      const [roster, set] = [new Roster(), new Set()];
      for (const [step, item] of all) for (const each of [roster, set]) each[step](item);
      expect([...roster].sort((one, other) => one.id - other.id)).toEqual(
        items.filter((item) => set.has(item)),
      );
    }),
    { seed: 1 },
  );
});
