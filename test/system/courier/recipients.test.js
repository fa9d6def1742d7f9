import { createECDH, randomBytes } from 'node:crypto';
import { expect, inject, test } from 'vitest';
import { attach } from '../../support/instance.js';

const instance = attach(inject('dataDir'));
const keys = {
  p256dh: createECDH('prime256v1').generateKeys('base64url'),
  auth: randomBytes(16).toString('base64url'),
};

async function tenantWith(people) {
  const { api } = await instance.tenant();
  const put = (items) => api.put('/v1/recipients', items);
  if (people) expect((await put(people)).body).toEqual({ accepted: people.length, rejected: [] });
  return {
    api,
    put,
    read: async (id) => (await api.get(`/v1/recipients/${encodeURIComponent(id)}`)).body,
    ids: async (query = '') => (await api.all(`/v1/recipients${query}`)).map(({ id }) => id),
  };
}

test('what is left out stays, null clears, and repeats of an id apply in order', async () => {
  const { put, read } = await tenantWith([
    { id: 'a/1', name: 'Ann', email: 'a@example.com', phone: '+31 6 1234 5678', fields: { x: 1, y: 'two' } },
  ]);
  await put([
    { id: 'a/1', name: 'First', email: null, tags: ['t', 't'] },
    { id: 'a/1', name: 'Second', fields: { y: null, z: true } },
  ]);
  expect(await read('a/1')).toEqual({
    id: 'a/1',
    name: 'Second',
    phone: '+31612345678',
    tags: ['t'],
    fields: { x: '1', z: 'true' },
    push: [],
    channels: { inbox: true, email: true, push: true, sms: true, broadcasts: true },
  });
});

test('a bad item is rejected alone, with its reason', async () => {
  const { put, ids } = await tenantWith();
  const tooMany = Object.fromEntries(Array.from({ length: 101 }, (_none, n) => [`f${n}`, n]));
  const bad = [
    [null, /expected object/],
    [{ email: 'a@example.com' }, /^id:/],
    [{ id: 'b', email: 'a@example.com\r\nBcc: b@example.com' }, /^email:/],
    [{ id: 'b', phone: '0612345678' }, /no country code/],
    [{ id: 'b', timezone: 'Mars/Olympus' }, /^timezone:/],
    [{ id: 'b', emial: 'a@example.com' }, /emial/],
    [{ id: 'b', fields: { 'a.b': 'c' } }, /a name is up to 64/],
    [{ id: 'b', fields: tooMany }, /at most 100/],
    [{ id: 'b', push: [{ endpoint: 'https://push.example/1' }] }, /^push.0: must be/],
  ];
  const { status, body } = await put([...bad.map(([item]) => item), { id: 7, email: '' }]);
  expect(status).toBe(200);
  expect(body.rejected).toEqual(bad.map(([, why], index) => ({ index, reason: expect.stringMatching(why) })));
  expect(await ids()).toEqual(['7']);
  for (const none of [[], [{}], { id: 'a' }]) expect((await put(none)).status).toBe(422);
});

test("only a recipient's own route undoes an opt-out", async () => {
  const { api, put, read } = await tenantWith([{ id: 'a', channels: { email: false } }]);
  await put([
    { id: 'a', channels: { email: true, sms: false } },
    { id: 'a', channels: null },
  ]);
  expect((await read('a')).channels).toMatchObject({ email: false, sms: false, push: true });
  await api.patch('/v1/recipients/a/channels', { email: true });
  expect((await read('a')).channels).toMatchObject({ email: true, sms: false });
  expect((await api.patch('/v1/recipients/nobody/channels', { email: true })).status).toBe(404);
});

test('writers at the same moment lose nothing of each other', async () => {
  const { put, read } = await tenantWith();
  const changes = Array.from({ length: 12 }, (_none, n) => ({ fields: { [`f${n}`]: 'x' } }));
  changes.push({ channels: { sms: false } });
  await Promise.all(changes.map((change) => put(['a', 'b'].map((id) => ({ id, ...change })))));
  for (const { fields, channels } of [await read('a'), await read('b')]) {
    expect([Object.keys(fields).length, channels.sms]).toEqual([12, false]);
  }
});

test('a push subscription is added once, shown without its keys, and removed', async () => {
  const { api, read } = await tenantWith([{ id: 'a', push: [{ fcmToken: 't' }, { fcmToken: 't' }] }]);
  const endpoint = 'https://push.example/1';
  for (const expirationTime of [null, 1])
    await api.post('/v1/recipients/a/push', { endpoint, keys, expirationTime });
  expect((await read('a')).push).toEqual([{ fcmToken: 't' }, { endpoint }]);
  await api.delete(`/v1/recipients/a/push?${new URLSearchParams({ endpoint })}`);
  expect((await read('a')).push).toEqual([{ fcmToken: 't' }]);
});

test('lists are paged, narrowed by tag and search, and keep to the tenant', async () => {
  const many = Array.from({ length: 2500 }, (_none, n) => ({
    id: `p${1000 + n}`,
    tags: n % 2 ? ['odd'] : [],
  }));
  const other = await tenantWith([{ id: 'x', name: 'Émile', tags: ['odd'] }]);
  const { api, put, ids } = await tenantWith([...many, { id: 'q', name: 'Émile', email: 'Zed@example.com' }]);
  expect(await ids()).toEqual([...many.map(({ id }) => id), 'q']);
  expect(await ids('?tag=odd')).toHaveLength(1250);
  expect(await ids('?search=P')).toHaveLength(2500);
  // In small pages, many matches are first looked for among the first ids, where only the first are.
  for (const [search, first] of [
    ['p', 1001],
    ['p3', 3001],
  ]) {
    const { body } = await api.get(`/v1/recipients?limit=2&tag=odd&search=${search}`);
    expect(body.items.map(({ id }) => id)).toEqual([`p${first}`, `p${first + 2}`]);
  }
  expect(await ids('?search=p100&tag=odd')).toEqual(['p1001', 'p1003', 'p1005', 'p1007', 'p1009']);
  expect([await ids('?search=ém'), await ids('?search=zed@'), await ids('?search=.')]).toEqual([
    ['q'],
    ['q'],
    [],
  ]);
  await put([{ id: 'q', name: 'Other' }]);
  expect([await ids('?search=ém'), await ids('?search=zed')]).toEqual([[], ['q']]);
  expect((await other.read('q')).status).toBe(404);
});
