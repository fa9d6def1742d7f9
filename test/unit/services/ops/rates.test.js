import { expect, test } from 'vitest';
import { rateOf, ratesOf } from '../../../../services/ops/rates.ts';

const readings = (...totals) => totals.map((total, index) => [index * 5000, total]);

test('a rate is taken over the last ten seconds', () => {
  expect(ratesOf(readings(0, 1000, 1050, 1100))).toEqual([200, 105, 10]);
});

test('a total that is moved back gives no negative rate, and one reading gives none', () => {
  expect(rateOf(readings(1000, 0, 50))).toBe(5);
  expect(rateOf(readings(1000))).toBe(0);
  expect(rateOf([])).toBe(0);
});
