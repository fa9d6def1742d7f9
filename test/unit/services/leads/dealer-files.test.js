import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openAdFile, openDealerFile } from '../../../../services/leads/dealers/files.ts';
import { readPrice } from '../../../../services/leads/dealers/prices.ts';
import { testFolder } from '../../../support/test-folder.js';

async function itemsOf(open, text, options = {}) {
  const path = join(testFolder(), 'list.csv');
  writeFileSync(path, text);
  const { table, itemOf } = await open(path, options);
  const items = [];
  for await (const { rows } of table.read()) items.push(...rows.map(({ cells }) => itemOf(cells)));
  return items;
}

test.each([
  ['12500', 12_500],
  ['12.500', 12_500],
  ['€ 12.500,-', 12_500],
  ['$12,500.50', 12_500.5],
  ['12 500,5 EUR', 12_500.5],
  ["CHF 12'500.–", 12_500],
  ['1,25,000', 125_000],
  ['12500.0000', 12_500],
])('the price %s is %d', (cell, price) => expect(readPrice(cell)).toBe(price));

test.each(['on request', '-5', '1.2.3', '12,5k', '1.25E+04'])('%s is no price', (cell) => {
  expect(readPrice(cell)).toMatch(/^price: .* is not an amount/);
});

test('a Dutch spreadsheet of ads is read under its title, and empty cells are left out', async () => {
  const text =
    '\uFEFFVoorraad\r\n\r\nAdvertentie nr;Verkoper;Merk;Model;Bouwjaar;Vraagprijs\r\n007;d-1;Kia;EV6;2022;€ 31.950,00\r\n008;;N/A;;;\r\n';
  expect(await itemsOf(openAdFile, text)).toEqual([
    { id: '007', dealer: 'd-1', make: 'Kia', model: 'EV6', year: 2022, price: 31_950 },
    { id: '008' },
  ]);
});

test('rounded ids and footers are rejected, and marks that keep an id text are dropped', async () => {
  expect(
    await itemsOf(openDealerFile, "Dealer ID,Name\n'007,North\n1.2E+11,South\n,East\n3 dealers\n"),
  ).toEqual([
    { id: '007', name: 'North' },
    expect.stringMatching(/^id: .* was rounded by a spreadsheet/),
    'id: is empty',
    'the row has one value for 2 columns',
  ]);
});

test('a file without a column of ids says how to name one', async () => {
  const text = 'Ref,Name,Email\nd-1,North,north@example.com\n';
  await expect(itemsOf(openDealerFile, text)).rejects.toThrow('--columns id=NAME');
  expect(await itemsOf(openDealerFile, text, { columns: 'id=Ref' })).toMatchObject([{ id: 'd-1' }]);
});
