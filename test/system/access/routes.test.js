import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { signIn, tokensIn } from '../../support/browser-session.js';
import { furnishedTenant, LATITUDE, MARK, operationsIn } from '../../support/furnished-tenant.js';
import { attach, uniqueName } from '../../support/instance.js';
import { startPartner } from '../../support/partner.js';
import { ABOUT_THE_CALLER, FOR_OPERATORS, PUBLIC, whoMayCall } from './policy.js';
import { requestsNaming } from './requests.js';

const instance = attach(inject('dataDir'));
const { admin } = instance;
const undo = [];
let routes, guarded, tenantRoutes, owner, ownersServer, othersServer, requestFor;

/** Every kind of key and role of a tenant. An admin names the tenant that it acts for. */
async function callersOf({ id: tenant, key }) {
  async function create(collection, fields, isAdmin) {
    const { body } = await admin.post(`/v1/${collection}${isAdmin ? '' : `?tenant=${tenant}`}`, fields);
    undo.push(() => admin.delete(`/v1/${collection}/${body.id}`));
    return body;
  }
  const withKey = async (fields) => ({ key: (await create('keys', fields, fields.scope === 'admin')).key });
  async function signedIn(role, fields) {
    const user = await create(
      'users',
      { email: `${uniqueName(role)}@example.com`, role, ...fields },
      role === 'operator',
    );
    const [token] = tokensIn((await admin.post('/v1/console-links', { user: user.id })).body.url);
    return { cookie: (await signIn(instance.url, { token })).cookie };
  }
  return {
    'admin key': { ...(await withKey({ scope: 'admin' })), tenant },
    'tenant key': { key },
    'send key': await withKey({ scope: 'send' }),
    'truck key': await withKey({ scope: 'send', truck: owner.ids.trucks }),
    'read key': await withKey({ scope: 'read' }),
    'dealer key': await withKey({ scope: 'read', dealer: owner.ids.dealers }),
    operator: { ...(await signedIn('operator')), tenant },
    manager: await signedIn('manager'),
    viewer: await signedIn('viewer'),
    dealer: await signedIn('dealer', { dealer: owner.ids.dealers }),
  };
}

async function call({ key, cookie, tenant }, { method }, { path, query, body }) {
  const search = new URLSearchParams({ ...(tenant && { tenant }), ...query });
  const response = await fetch(`${instance.url}${path.replace('{key}', key ?? 'none')}?${search}`, {
    method,
    headers: { ...(key && { authorization: `Bearer ${key}` }), ...(cookie && { cookie }) },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  const endless = response.headers.get('content-type')?.startsWith('text/event-stream');
  const text = endless ? String(await response.body.cancel()) : await response.text();
  return { status: response.status, text, asksForKey: response.headers.has('www-authenticate') };
}

/** It names nothing that exists and has no sound body, so it can only show whether the door opens. */
const knock = ({ method, path }) => ({
  path: path.replace('dealers/{id}', `dealers/${owner.ids.dealers}`).replace(/\{(?!key\})\w+\}/g, 'none'),
  body: method === 'GET' ? undefined : '{',
});
// Where the key is in the path, a cookie counts for nothing.
const canCarry = (route, caller) => !(caller.cookie && route.path.includes('{key}'));
const isRead = ({ name, method }) => method === 'GET' && !whoMayCall(name).includes('truck key');

/** All that the owner can read, and what its partner and backend have got. */
async function ownersView() {
  await instance.settled();
  const view = { requests: ownersServer.requests.length };
  for (const route of tenantRoutes.filter(isRead))
    view[route.name] = await call({ key: owner.key }, route, requestFor(route));
  return view;
}

async function newTenant() {
  const tenant = await instance.tenant();
  undo.push(() => Promise.all(['/v1/backend', '/v1/marketplace'].map((path) => tenant.api.delete(path))));
  return tenant;
}

beforeAll(async () => {
  [ownersServer, othersServer] = await Promise.all([startPartner(), startPartner()]);
  owner = await furnishedTenant(instance, ownersServer.url);
  undo.push(() => owner.api.delete('/v1/backend'));
  requestFor = requestsNaming(owner.ids, othersServer.url);
  routes = operationsIn((await admin.get('/openapi.json')).body);
  guarded = routes.filter(({ name }) => !PUBLIC.includes(name));
  tenantRoutes = guarded.filter(({ name }) => !FOR_OPERATORS.test(name) && !ABOUT_THE_CALLER.test(name));
});
afterAll(async () => {
  await Promise.all(undo.map((step) => step()));
  for (const server of [ownersServer, othersServer]) server.stop();
});

test('only the listed routes are open without a key, to a made-up one, or to a revoked one', async () => {
  const { body: revoked } = await owner.api.post('/v1/keys', {});
  const { cookie } = await signIn(instance.url, { key: revoked.key });
  await owner.api.delete(`/v1/keys/${revoked.id}`);
  await expect
    .poll(async () => (await call({ cookie }, { method: 'GET' }, { path: '/v1/session' })).status)
    .toBe(401);

  for (const stranger of [{}, { key: 'mp_made-up' }, { key: revoked.key }, { cookie }]) {
    const open = [];
    for (const route of routes) {
      const { status, asksForKey } = await call(stranger, route, knock(route));
      if (status !== 401 || !asksForKey) open.push(route.name);
    }
    expect(open.sort()).toEqual(PUBLIC);
  }
});

test('each route lets in the keys and roles that the policy names, and no others', async () => {
  const callers = Object.entries(await callersOf(await newTenant()));
  const wrong = [];
  for (const route of guarded) {
    const tries = callers.filter(([, caller]) => canCarry(route, caller));
    await Promise.all(
      tries.map(async ([kind, caller]) => {
        const request = ABOUT_THE_CALLER.test(route.name) ? { path: route.path } : knock(route);
        const { status } = await call(caller, route, request);
        const isIn = status < 500 && status !== 401 && status !== 403;
        if (whoMayCall(route.name).includes(kind) ? !isIn : status !== 403)
          wrong.push(`${route.name}, ${kind}: ${status}`);
      }),
    );
  }
  expect(wrong).toEqual([]);
});

test("the owner's own key finds every object that the other tests ask for", async () => {
  const { requests, ...answers } = await ownersView();
  const failing = Object.entries(answers).filter(([, { status }]) => status !== 200);
  expect(failing.map(([name]) => name)).toEqual(['GET /v1/marketplace']);
  expect(requests).toBeGreaterThan(0);
  expect(answers['GET /v1/leads'].text).toContain(MARK);
  expect(answers['GET /v1/export'].text).toContain(LATITUDE);
});

test('keys and roles that read change nothing, whatever they ask', async () => {
  const callers = await callersOf(owner);
  const before = await ownersView();
  for (const kind of ['read key', 'dealer key', 'viewer', 'dealer'])
    for (const route of tenantRoutes) await call(callers[kind], route, requestFor(route));
  expect(await ownersView()).toEqual(before);
});

test("a dealer sees nothing of the same tenant's other dealers", async () => {
  const key = (await owner.api.post('/v1/keys', { scope: 'read', dealer: 'dealer-2' })).body.key;
  for (const route of tenantRoutes.filter(({ name }) => whoMayCall(name).includes('dealer key'))) {
    for (const request of [requestFor(route), { path: requestFor(route).path }])
      expect.soft((await call({ key }, route, request)).text, route.name).not.toContain(MARK);
  }
});

test("another tenant's ids read like ids that nobody has", async () => {
  const unused = Object.fromEntries(
    Object.entries(owner.ids).map(([kind, id]) => [kind, `${id.slice(0, -1)}x`]),
  );
  const requestForUnused = requestsNaming(unused, othersServer.url);
  const masked = ({ status, text }, ids) => [
    status,
    Object.values(ids).reduce((rest, id) => rest.replaceAll(id, 'ID'), text),
  ];

  const stranger = { key: (await newTenant()).key };
  for (const route of tenantRoutes.filter(isRead)) {
    const real = await call(stranger, route, requestFor(route));
    const madeUp = await call(stranger, route, requestForUnused(route));
    expect.soft(masked(real, owner.ids), route.name).toEqual(masked(madeUp, unused));
  }
});

test("no key or role sees or changes another tenant's data, by its ids or by naming the tenant", async () => {
  const before = await ownersView();
  const callers = Object.entries(await callersOf(await newTenant()));
  const generatedIds = Object.values(owner.ids).filter((id) => id.includes('_'));
  const wrong = [];

  async function tryRoute(route) {
    const request = requestFor(route);
    const secrets = [MARK, LATITUDE, ...generatedIds].filter(
      (each) => !JSON.stringify(request).includes(each),
    );
    const tries = callers.map(async ([kind, caller]) => {
      if (!whoMayCall(route.name).includes(kind) || !canCarry(route, caller)) return;
      // Operators are meant to reach every tenant's keys, users and erasures by their ids.
      if (caller.tenant && /\/(keys|users|erasures)\/|console-links/.test(route.path)) return;
      const { status, text } = await call(caller, route, request);
      const note = (fault) =>
        wrong.push(`${route.name}, ${kind}: ${fault} (${status} ${text.slice(0, 200)})`);
      const isUnsound = (status === 400 || status === 422) && !text.includes('no recipient matches');
      if (isUnsound || status >= 500) note('the request did not get to the data');
      if (secrets.some((each) => text.includes(each))) note("it shows the owner's data");
      if (status < 300 && generatedIds.some((id) => request.path.includes(id))) note('it found the object');

      if (caller.tenant) return;
      const naming = await call({ ...caller, tenant: owner.id }, route, request);
      if (naming.status !== 403 && naming.status !== 404) note(`naming the tenant gave ${naming.status}`);
    });
    await Promise.all(tries);
  }

  // Erasures go last, since they revoke the truck's key, and together, since each takes a second.
  const erases = ({ name }) => /^(POST \/v1\/erasures|DELETE \/v1\/(trucks|recipients)\/\{id\})$/.test(name);
  for (const route of tenantRoutes) if (!erases(route)) await tryRoute(route);
  await tryRoute(routes.find(({ name }) => name === 'POST /v1/console-links'));
  await Promise.all(tenantRoutes.filter(erases).map(tryRoute));
  expect(wrong).toEqual([]);
  expect(await ownersView()).toEqual(before);
});
