import { expect, inject, test } from 'vitest';
import { createHttpProducer, topics } from '../../../sdk/http/index.ts';
import { signIn, tokensIn } from '../../support/browser-session.js';
import { apiOf, attach } from '../../support/instance.js';

const instance = attach(inject('dataDir'));
const { url } = instance;
const keyOf = async ({ api }, grant) => (await api.post('/v1/keys', grant)).body.key;
const statusOf = async (answer) => (await answer).status;

test('a key opens a session with its own rights, in a cookie that scripts cannot read', async () => {
  const [tenant, other] = await Promise.all([instance.tenant(), instance.tenant()]);
  const manager = await signIn(url, { key: tenant.key });
  const shown = { id: tenant.id, name: tenant.name, timezone: 'UTC' };
  expect(manager.body).toEqual({ role: 'manager', name: 'first key', tenant: shown });
  expect(manager.headers.get('set-cookie')).toMatch(/; Path=\/; HttpOnly; SameSite=Strict$/);
  expect(manager.cookie).not.toContain(tenant.key);
  const again = await manager.api.get('/v1/session');
  expect(again.body).toEqual(manager.body);
  expect(again.headers.get('cache-control')).toBe('no-store');
  expect(await statusOf(manager.api.put('/v1/dealers', [{ id: 'd1' }, { id: 'd2' }]))).toBe(200);
  expect(await statusOf(manager.api.get(`/v1/trucks?tenant=${other.id}`))).toBe(403);
  expect(await statusOf(manager.api.get('/v1/tenants'))).toBe(403);

  const viewer = await signIn(url, { key: await keyOf(tenant, { scope: 'read' }) });
  expect(viewer.body.role).toBe('viewer');
  expect(await viewer.api.all('/v1/dealers')).toHaveLength(2);
  expect(await statusOf(viewer.api.get('/v1/users'))).toBe(403);

  const dealer = await signIn(url, { key: await keyOf(tenant, { scope: 'read', dealer: 'd1' }) });
  expect(dealer.body).toMatchObject({ role: 'dealer', dealer: 'd1' });
  expect(await statusOf(dealer.api.get('/v1/dealers/d2'))).toBe(403);

  const operator = await signIn(url, { key: instance.connection.adminKey });
  expect(operator.body).toEqual({ role: 'operator', name: 'admin' });
  expect(await statusOf(operator.api.get(`/v1/trucks?tenant=${other.id}`))).toBe(200);
  expect(await statusOf(operator.api.get('/registry/subjects'))).toBe(200);

  const sender = await signIn(url, { key: await keyOf(tenant, { scope: 'send' }) });
  expect(sender).toMatchObject({ status: 403, cookie: undefined });
  expect(await statusOf(apiOf(url).get('/v1/session'))).toBe(401);
});

test.each([[{}], [{ key: { $ne: '' } }], [{ key: 'a', token: 'b' }], [[]]])(
  '%j is refused',
  async (proof) => {
    expect(await signIn(url, proof)).toMatchObject({ status: 422, cookie: undefined });
  },
);

test("another origin's page changes nothing with the cookie", async () => {
  const { key, api: byKey } = await instance.tenant();
  const { api } = await signIn(url, { key });
  const foreign = [
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site', origin: url },
    { origin: 'https://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ];
  for (const headers of foreign) {
    expect(await statusOf(api.post('/v1/keys', {}, headers))).toBe(403);
    expect(await statusOf(api.delete('/v1/session', undefined, headers))).toBe(403);
    expect(await statusOf(signIn(url, { key }, headers))).toBe(403);
    expect(await statusOf(byKey.patch('/v1/tenant', {}, headers))).toBe(200);
  }
  expect(await api.all('/v1/keys')).toHaveLength(1);
  for (const headers of [{ 'sec-fetch-site': 'same-origin' }, { origin: url }])
    expect(await statusOf(api.post('/v1/keys', {}, headers))).toBe(201);
});

test('signing out ends a stream that is open', async () => {
  const { id } = await instance.tenant();
  const { api, cookie } = await signIn(url, { key: instance.connection.adminKey });
  const stream = await fetch(`${url}/v1/ops/topics/locations/events?follow=true&tenant=${id}`, {
    headers: { cookie },
  });
  expect(stream.status).toBe(200);
  await api.delete('/v1/session');
  expect(await stream.text()).toBe('');
});

test('the commands manage users, and print links where no mail can be sent', async () => {
  const { name } = await instance.tenant();
  const user = await instance.json('users', 'invite', 'Lot@example.com', '--tenant', name, '--dealer', 'd1');
  expect(user).toMatchObject({ email: 'lot@example.com', role: 'dealer', dealer: 'd1', invited: false });
  const link = await instance.json('link', '--user', user.id);
  expect(link.url).not.toContain('&go');
  const { api } = await signIn(url, { token: tokensIn(link.url)[0] });

  await instance.json('users', 'change', user.id, '--role', 'manager');
  expect((await api.get('/v1/session')).body).toMatchObject({ role: 'manager', name: user.email });
  expect(await statusOf(api.post('/v1/console-links', {}))).toBe(403);
  expect(await statusOf(api.post('/v1/console-links', { user: user.id }))).toBe(403);
  expect((await instance.cli('users', 'list', '--tenant', name)).stdout).toMatch(/lot@example.com +manager/);
  await instance.json('users', 'remove', user.id);
  expect(await statusOf(api.get('/v1/session'))).toBe(401);

  const [token] = tokensIn((await instance.cli('link')).stdout);
  expect((await signIn(url, { token })).body.role).toBe('operator');
});

test('a key over its rate gets 429 alone, and the HTTP producer waits as told', async () => {
  const tenant = await instance.tenant();
  const key = await keyOf(tenant, { rateLimit: 1 });
  const answers = await Promise.all(Array.from({ length: 30 }, () => apiOf(url, key).get('/v1/tenant')));
  expect(answers.find(({ status }) => status === 429).headers.get('retry-after')).toBe('1');
  expect(await statusOf(tenant.api.get('/v1/tenant'))).toBe(200);

  const producer = createHttpProducer({ url, key });
  for (const truck of ['a', 'b', 'c'])
    await producer.send(topics.locations, { truck, fixes: [{ at: Date.now(), lat: 52, lon: 5 }] });
  await producer.close();
  await expect.poll(() => tenant.api.all('/v1/trucks')).toHaveLength(3);
});
