import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readNumber } from '../../../../../services/fleet/import/numbers.ts';

test('a decimal is read to the last bit as JavaScript reads it', () => {
  const property = fc.property(fc.stringMatching(/^-?\d{0,9}\.?\d{1,12}$/), (text) => {
    expect(readNumber(text)).toBe(Number(text));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each(['', '-', '.', '-.', '1.2.3', '1-2', '--1', '0x10', '1:5', '1/2'])('"%s" is no number', (text) => {
  expect(readNumber(text)).toBeNaN();
});
