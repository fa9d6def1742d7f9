import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { apiOf, attach } from '../../support/instance.js';
import { testFolder } from '../../support/test-folder.js';

const instance = attach(inject('dataDir'));
const ids = (items) => items.map(({ id }) => id);

test('an upsert keeps what it leaves out, clears with null, and rejects bad items alone', async () => {
  const { api } = await instance.tenant();
  await api.put('/v1/ads', [{ id: 7, dealer: 1, make: 'Kia', price: 9000 }]);
  const { body } = await api.put('/v1/ads', [
    { id: '7', price: null, year: 2020 },
    { id: '8' },
    { id: '9', dealer: 1, url: 'javascript:1' },
  ]);
  expect(body.rejected.toSorted((one, other) => one.index - other.index)).toEqual([
    { index: 1, reason: 'dealer: a new ad needs its dealer' },
    { index: 2, reason: expect.stringMatching(/^url: /) },
  ]);
  expect(await api.all('/v1/ads')).toEqual([{ id: '7', dealer: '1', make: 'Kia', year: 2020 }]);
  expect(await (await instance.tenant()).api.all('/v1/ads')).toEqual([]);
});

test('dealers are found by the start of an id, an address or a word of the name', async () => {
  const [{ api }, other] = [await instance.tenant(), await instance.tenant()];
  await other.api.put('/v1/dealers', [{ id: 'x', name: 'North' }]);
  await api.put('/v1/dealers', [
    { id: 'd1', name: 'Garage North End', email: 'lot@example.com' },
    { id: 'd2', name: 'Northern Cars' },
    { id: 'e3', name: 'North' },
  ]);
  await api.put('/v1/dealers', [{ id: 'e3', name: 'South' }]);
  const found = async (search) => ids(await api.all(`/v1/dealers?search=${encodeURIComponent(search)}`));
  expect(await Promise.all(['NORTH', 'north e', 'lot@', 'e3', 'orth', '.*'].map(found))).toEqual([
    ['d1', 'd2'],
    ['d1'],
    ['d1'],
    ['e3'],
    [],
    [],
  ]);
});

test('10,000 dealers are imported by the command, and ads by upload', async () => {
  const { id, api } = await instance.tenant();
  const path = join(testFolder(), 'dealers.csv');
  const rows = Array.from({ length: 10_000 }, (_none, n) => `d${n};Garage ${n};D${n}@example.com\n`);
  writeFileSync(path, `Dealer no;Company;E-mail\n${rows.join('')}bad;;nobody\nd1;;\n`);
  const { stdout, stderr } = await instance.cli('dealers', 'import', path, '--tenant', id, '--json');
  expect(JSON.parse(stdout)).toEqual({ rows: 10_002, accepted: 10_001, rejected: 1 });
  expect(stderr).toContain('dealers.csv line 10002: email: must be an email address');
  const dealers = await api.all('/v1/dealers');
  expect([dealers.length, dealers[1]]).toEqual([
    10_000,
    { id: 'd1', name: 'Garage 1', email: 'd1@example.com' },
  ]);

  const { body } = await api.post('/v1/ads/import', 'ad,dealer,price\na,d1,"9,500"\nb,d2,1\nc,d1,ask\n');
  expect(body).toMatchObject({ accepted: 2, rejections: [{ line: 4 }] });
  expect(await instance.json('ads', 'list', '--tenant', id, '--dealer', 'd1')).toEqual([
    { id: 'a', dealer: 'd1', price: 9500 },
  ]);
});

describe('six dealers with the same car', () => {
  const [first, second] = [3, 2].map((ago) =>
    new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10),
  );
  const period = `from=${first}&to=${second}`;
  let tenant;

  beforeAll(async () => {
    tenant = await instance.tenant();
    const dealers = [0, 1, 2, 3, 4, 5].map((n) => ({ id: `d${n}` }));
    await tenant.api.put('/v1/dealers', dealers);
    const ads = dealers.map(({ id }, n) => ({ id: `a${n}`, dealer: id, title: '=1+1', make: 'Kia' }));
    await tenant.api.put('/v1/ads', [...ads, { id: 'b0', dealer: 'd0' }]);
    const totals = ads.flatMap(({ id: ad, dealer }, n) => [
      { dealer, ad, at: `${first}T10:00:00Z`, views: 100 },
      { dealer, ad, at: `${second}T10:00:00Z`, views: 110 + 10 * n },
    ]);
    await tenant.api.post('/v1/ad-stats', totals);
    await instance.settled();
  });

  test("a dealer's key reads that dealer alone, and writes nothing", async () => {
    const { key } = (await tenant.api.post('/v1/keys', { scope: 'read', dealer: 'd0' })).body;
    const api = apiOf(instance.url, key);
    expect(ids(await api.all('/v1/dealers'))).toEqual(['d0']);
    expect(ids(await api.all('/v1/ads'))).toEqual(['a0', 'b0']);
    const statuses = {
      'dealers/d0/stats': 200,
      'dealers/d0/ads/a0/stats': 200,
      'dealers/d0/ads/a1/stats': 404,
      'ads/a1': 404,
      'ads?dealer=d1': 403,
      'dealers/d1': 403,
      'dealers/d1/stats': 403,
      'dealers/d1/stats.csv': 403,
      'dealers/d1/ads/a1/stats': 403,
    };
    for (const [path, status] of Object.entries(statuses))
      expect((await api.get(`/v1/${path}`)).status, path).toBe(status);
    expect((await api.put('/v1/ads', [{ id: 'a0' }])).status).toBe(403);
    expect((await api.post('/v1/ad-stats', { dealer: 'd0', ad: 'a0', views: 1 })).status).toBe(403);
  });

  test('the CSV has a row for each ad, or each ad and day, and keeps text from being a formula', async () => {
    expect((await tenant.api.get(`/v1/dealers/d0/stats.csv?${period}`)).body.split('\n').slice(1)).toEqual([
      "a0,'=1+1,Kia,,,,10,0,2,5,0,20,0,make",
      'b0,,,,,,0,0,0,,,,,',
      '',
    ]);
    const { stdout } = await instance.cli('dealers', 'stats', 'd0', '--tenant', tenant.id, '--csv', 'day');
    expect(stdout).toBe(`date,ad,views,leads\n${first},a0,0,0\n${second},a0,10,0`);
  });

  test('the overview is paged, and the command shows it beside the benchmark', async () => {
    const { body } = await tenant.api.get('/v1/dealers/d0/stats?limit=1');
    expect([body.days.length, body.views, ids(body.items)]).toEqual([30, 10, ['a0']]);
    expect((await tenant.api.get(`/v1/dealers/d0/stats?cursor=${body.next}`)).body).toMatchObject({
      views: 10,
      items: [{ id: 'b0' }],
      next: null,
    });
    const { stdout } = await instance.cli('dealers', 'stats', 'd0', '--tenant', tenant.id);
    expect(stdout).toMatch(/a0 .* 5\.0 +20\.0/);
  });

  test('wrong periods, dealers and totals are refused with their reasons', async () => {
    const { api } = tenant;
    for (const query of [`from=${second}&to=${first}`, 'from=2001-01-01', 'to=2027-02-30'])
      expect((await api.get(`/v1/dealers/d0/stats?${query}`)).status, query).toBe(400);
    expect((await api.get('/v1/dealers/nobody/stats')).status).toBe(404);
    const total = { dealer: 'd9', ad: 'a9', views: 1 };
    const faults = [{ views: -1 }, { at: '2999-01-01T00:00:00Z' }, { at: '1999-01-01T00:00:00Z' }, {}];
    const { body } = await api.post(
      '/v1/ad-stats',
      faults.map((fault) => ({ ...total, ...fault })),
    );
    expect(body.accepted).toBe(1);
    expect(body.rejected.map(({ reason }) => reason)).toEqual([
      expect.stringMatching(/^views: /),
      'at: is more than five minutes ahead',
      'at: is more than five years ago',
    ]);
  });
});
