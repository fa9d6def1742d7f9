import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AddressGuard } from '../../../../services/base/http/address-guard.ts';
import { sendItems } from '../../../../services/base/import/send-items.ts';
import { openRecipientFile } from '../../../../services/courier/recipients/import/recipient-file.ts';
import { subscriptionShape } from '../../../../services/courier/recipients/shapes.ts';
import { testFolder } from '../../../support/test-folder.js';

async function read(text, options = {}) {
  const path = join(testFolder(), 'people.csv');
  writeFileSync(path, text);
  const items = [];
  const rejected = [];
  await sendItems(await openRecipientFile(path, options), async (chunk) => (items.push(...chunk), []), {
    reject: (line, reason) => rejected.push(`${line}: ${reason}`),
  });
  return { items, rejected };
}

const ann = { name: 'Ann Lee', email: 'Ann@example.com', phone: '+31612345678' };

test.each([
  [
    'Google Contacts',
    'First Name,Last Name,Labels,E-mail 1 - Label,E-mail 1 - Value,Phone 1 - Value\nAnn,Lee,a ::: * myContacts,Work,Ann@example.com ::: b@example.com,06 12345678',
    { id: 'ann@example.com', tags: ['a', 'myContacts'], fields: { first_name: 'Ann' } },
  ],
  [
    'Shopify',
    'Customer ID,First Name,Last Name,Email,Accepts Email Marketing,Phone,Accepts SMS Marketing,Total Spent,Tags\n\'1001,Ann,Lee,Ann@example.com,no,\'+31612345678,no,1.50,"a, b"',
    {
      id: '1001',
      tags: ['a', 'b'],
      channels: { broadcasts: false, sms: false },
      fields: { total_spent: '1.50' },
    },
  ],
  [
    'Mailchimp',
    'Email Address,First Name,Last Name,Phone Number,UNSUB_TIME,TAGS\nAnn@example.com,Ann,Lee,612345678,2026-01-02,"""a, b"",""c"""',
    { tags: ['a, b', 'c'], channels: { broadcasts: false } },
  ],
  [
    'a spreadsheet',
    'Staff;;;;;\r\n\r\nID;Vorname;Name;E-Mail;Telefon;Handy\r\n007;Ann;Lee;Ann@example.com;020 1234567;0612345678\r\n',
    { id: '007', fields: { telefon: '020 1234567' } },
  ],
])('reads the columns of %s', async (_source, text, more) => {
  expect(await read(text, { country: 'NL' })).toMatchObject({ items: [{ ...ann, ...more }], rejected: [] });
});

test.each([
  ['email\na@example.com\n1@example.com', undefined],
  ['email,city\na@example.com,Ede\n1@example.com,Epe', undefined],
  ['a@example.com\n1@example.com', 'email'],
  ['a@example.com,mobile\n1@example.com,x', 'email,-'],
  ['Post,Ort\na@example.com,Ede\n1@example.com,Epe', 'email=post'],
])('loses no row of %j', async (text, columns) => {
  expect((await read(text, { columns })).items.map(({ id }) => id)).toEqual([
    'a@example.com',
    '1@example.com',
  ]);
});

test.each([
  ['', /is empty/],
  ['1,a@example.com', /no row names the columns/],
  ['name,tags\nAnn,a', /no column holds an id/],
  ['User ID,Customer ID\n1,2', /"User ID" and "Customer ID" could each be the id/],
  ['id,phone\n1,0612345678', /line 2: .* no country code/],
  [Buffer.from(`id,name\n${'1,Ann\n'.repeat(20_000)}2,\xe9`, 'latin1'), /UTF-8/],
])('stops on file %#', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('a mangled row is rejected alone', async () => {
  const { items, rejected } = await read(
    'id,phone,unsubscribed\n1,3.16E+10,\n1.2E+11,,\n,+31612345678,\n4,0612345678,\n5,,maybe\n6,NULL,no',
  );
  expect(items).toEqual([{ id: '6', fields: { unsubscribed: 'no' } }]);
  expect(rejected.join('\n')).toMatch(/^2: phone.*\n3: id.*rounded.*\n4: id.*\n5: .*country.*\n6: .*neither/);
});

test('a footer does not become a person', async () => {
  expect(await read('id,name\n1,\nEnd of report')).toMatchObject({
    items: [{ id: '1' }],
    rejected: ['3: the row has one value for 2 columns'],
  });
});

test('a push endpoint at a private address is refused', () => {
  const { error } = subscriptionShape(new AddressGuard([])).safeParse({ endpoint: 'http://127.0.0.1/push' });
  expect(error.issues[0].message).toMatch(/private address/);
});
