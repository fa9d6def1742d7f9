import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Numbering } from '../../../../sdk/admin/numbering.ts';

test('an old offset lands after exactly the copied records that were before it', () => {
  fc.assert(
    fc.property(
      fc.uniqueArray(fc.nat(40), { maxLength: 30 }),
      fc.integer({ min: -5, max: 45 }),
      (offsets, asked) => {
        const numbering = new Numbering();
        for (const offset of offsets.sort((one, other) => one - other)) numbering.add(offset);
        expect(numbering.placeOf(asked)).toBe(offsets.filter((offset) => offset < asked).length);
        expect(numbering.has(asked)).toBe(offsets.includes(asked));
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
