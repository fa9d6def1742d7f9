import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemsOf, textOfItems } from '../../../../services/console/app/kit/typed-text.ts';

test('a list is typed with commas or on lines', () => {
  expect(itemsOf(' a, b c ,,\n"d, e" ,\n 19" rims, "f" g\n')).toEqual([
    'a',
    'b c',
    'd, e',
    '19" rims',
    '"f" g',
  ]);
});

test('a list that is shown and saved unchanged stays as it was', () => {
  const item = fc.string({ unit: fc.constantFrom('a', ',', '"', ' ', '\n'), minLength: 1 });
  fc.assert(
    fc.property(fc.array(item), fc.constantFrom(', ', '\n'), (items, between) => {
      expect(itemsOf(textOfItems(items, between))).toEqual(items);
    }),
    { seed: 1 },
  );
});
