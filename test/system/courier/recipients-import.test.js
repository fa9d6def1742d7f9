import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { attach } from '../../support/instance.js';
import { testFolder } from '../../support/test-folder.js';

const instance = attach(inject('dataDir'));
const lines = (count, line) => Array.from({ length: count }, (_none, n) => `${line(n)}\n`).join('');

test('the command imports 20,000 people and names the rejected lines, also of a wholly bad chunk', async () => {
  const { id, api } = await instance.tenant();
  await api.patch('/v1/courier', { country: 'NL' });
  const path = join(testFolder(), 'people.csv');
  const people = lines(20_000, (n) => `p${n},p${n}@example.com,06${12_300_000 + n},Ede`);
  writeFileSync(path, `id,email,mobile,Home Town\n${people}bad,nobody,,\n`);

  const { stdout, stderr } = await instance.cli('recipients', 'import', path, '--tenant', id, '--json');
  expect(JSON.parse(stdout)).toEqual({ rows: 20_001, accepted: 20_000, rejected: 1 });
  expect(stderr).toContain('people.csv line 20002: email: must be an email address');
  expect(await instance.json('recipients', 'list', '--tenant', id, '--search', 'p19999')).toMatchObject([
    { id: 'p19999', phone: '+31612319999', fields: { home_town: 'Ede' } },
  ]);
});

test('an upload is imported alike, and keeps opt-outs and what its empty cells leave out', async () => {
  const { api } = await instance.tenant();
  await api.put('/v1/recipients', [{ id: 'a', name: 'Ann', channels: { broadcasts: false } }]);
  const csv = `id,name,phone,subscribed\na,,0612345678,yes\n${lines(1001, (n) => `${n},,1,`)}`;
  const { body } = await api.post('/v1/recipients/import?country=nl', csv, { 'content-type': 'text/csv' });
  expect(body).toMatchObject({ rows: 1002, accepted: 1, rejected: 1001 });
  expect([body.rejections.length, body.rejections[0].line]).toEqual([1000, 3]);
  expect(await api.all('/v1/recipients')).toMatchObject([
    { name: 'Ann', phone: '+31612345678', channels: { broadcasts: false } },
  ]);
});

test('an ambiguous or oversized upload stores nothing', async () => {
  const { api } = await instance.tenant();
  const ambiguous = await api.post('/v1/recipients/import', 'id,phone\na,\nb,0612345678');
  expect(ambiguous.body).toMatchObject({
    status: 422,
    detail: expect.stringMatching(/^The upload line 3: .*the parameter country/),
  });
  expect((await api.post('/v1/recipients/import', Buffer.alloc(100_000_001, 'id\n'))).status).toBe(413);
  expect(await api.all('/v1/recipients')).toEqual([]);
});
