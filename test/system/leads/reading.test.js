import { parse } from 'csv-parse/sync';
import { beforeAll, expect, inject, test } from 'vitest';
import { leadShape } from '../../../services/leads/store/shape.ts';
import { trailShape } from '../../../services/leads/trail.ts';
import { apiOf, attach } from '../../support/instance.js';
import { leadsTenant } from '../../support/leads.js';

const instance = attach(inject('dataDir'));
let tenant, first, second, third;

beforeAll(async () => {
  tenant = await leadsTenant(instance);
  const { api, store } = tenant;
  await api.put('/v1/ads', [{ id: 'a1', dealer: 'd1', title: 'Kia Niro' }]);
  first = await store({
    id: 'l1',
    dealer: 'd1',
    ad: 'a1',
    email: 'Buyer-17@example.com',
    text: '=1+1\n"a",b',
  });
  second = await store({ id: 'l2', dealer: 'd1', ad: 'a2', phone: '06 1234 5678' });
  third = await store({ id: 'l3', dealer: 'd2' });
  await api.patch(`/v1/leads/${second.id}`, { status: 'won' });
});

test('leads are found by dealer, ad, time, status, buyer and their own id', async () => {
  for (const [query, ids] of Object.entries({
    '': ['l3', 'l2', 'l1'],
    'dealer=d1': ['l2', 'l1'],
    'ad=a1': ['l1'],
    'status=won': ['l2'],
    'status=new&dealer=d1': ['l1'],
    [`from=${second.receivedAt}`]: ['l3', 'l2'],
    [`to=${second.receivedAt}`]: ['l1'],
    'buyer=buyer-17@example.com': ['l1'],
    'buyer=+31612345678': ['l2'],
    'externalId=l3': ['l3'],
  }))
    expect(await tenant.found(query), query).toEqual(ids);

  const { next } = (await tenant.api.get('/v1/leads?limit=2')).body;
  const page = (await tenant.api.get(`/v1/leads?limit=2&cursor=${next}`)).body;
  expect(page).toMatchObject({ items: [{ id: first.id }], next: null });
  expect((await tenant.api.get('/v1/leads?from=yesterday')).status).toBe(400);
});

test('a lead and its trail are as their shapes say', async () => {
  expect(leadShape.parse(first)).toEqual(first);
  const trail = await tenant.trail(first.id);
  expect(trailShape.parse(trail)).toEqual(trail);
});

test("the export keeps a buyer's text from being a formula", async () => {
  const { stdout } = await instance.cli('leads', 'export', '--tenant', tenant.name, '--dealer', 'd1');
  expect(parse(stdout, { columns: true })).toMatchObject([
    { externalId: 'l2', status: 'won' },
    { id: first.id, receivedAt: first.receivedAt, title: 'Kia Niro', text: `'=1+1\n"a",b` },
  ]);
});

test('the commands list leads and show a trail', async () => {
  const listed = await instance.json('leads', 'list', '--tenant', tenant.name, '--status', 'won');
  expect(listed).toMatchObject([{ id: second.id }]);
  const { stdout } = await instance.cli('leads', 'show', first.id, '--tenant', tenant.name);
  expect(stdout).toMatch(/Kia Niro[^]*enriched .* found[^]*notice +skipped/);
});

test("a dealer's key sees only that dealer's leads, and no partners", async () => {
  const api = apiOf(instance.url, (await tenant.create('/v1/keys', { scope: 'read', dealer: 'd2' })).key);
  expect(await api.all('/v1/leads')).toMatchObject([{ id: third.id }]);
  expect(await api.all('/v1/leads?externalId=l1')).toEqual([]);
  expect(parse((await api.get('/v1/leads/export')).body, { columns: true })).toMatchObject([
    { id: third.id },
  ]);
  expect((await api.get(`/v1/leads/${third.id}/trail`)).body).toSatisfy(
    (trail) => trail.stored && !trail.partners,
  );
  for (const [path, status] of Object.entries({
    [`/v1/leads/${first.id}`]: 404,
    [`/v1/leads/${first.id}/trail`]: 404,
    '/v1/leads?dealer=d1': 403,
    '/v1/lead-sources': 403,
    '/v1/marketplace': 403,
  }))
    expect((await api.get(path)).status, path).toBe(status);
});

test('another tenant sees and changes nothing', async () => {
  const { api } = await instance.tenant();
  expect(await api.all('/v1/leads')).toEqual([]);
  expect((await api.get(`/v1/leads/${first.id}`)).status).toBe(404);
  expect((await api.patch(`/v1/leads/${first.id}`, { status: 'spam' })).status).toBe(404);
});
