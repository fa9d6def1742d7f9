import { expect, onTestFinished, test } from 'vitest';
import { startMarketplace } from '../../../services/demo/stand-ins/marketplace.ts';
import { emailOf, filledTenant } from '../../support/filled-tenant.js';
import { apiOf, startInstance } from '../../support/instance.js';
import { until } from '../../support/leads.js';
import { startPartner } from '../../support/partner.js';
import { ownStandIns } from '../../support/providers.js';
import { collectionsInSource, holding, openStores, placesOf } from '../../support/remains.js';
import { otherClient } from '../../support/stages.js';

// Every other collection must be filled by `filledTenant`, and emptied by the tenant's erasure.
const OF_THE_INSTANCE = [
  ...[
    'erasures',
    'erasureWitnesses',
    'formats',
    'instance',
    'leases',
    'pushKeys',
    'signInAttempts',
    'uptimes',
  ],
];

test('what is erased is nowhere, also after every replay, and its neighbours stay whole', async () => {
  const providers = await ownStandIns();
  const instance = await startInstance({ env: { ...providers.env, MILEPOST_ALLOW_HOSTS: '127.0.0.1' } });
  onTestFinished(instance.remove);
  const [taking, refusing, backend] = await Promise.all(
    [200, 400, 200].map((status) => startPartner(() => status)),
  );
  const [marketplace, stores] = [await startMarketplace(), openStores(instance)];
  onTestFinished(() =>
    Promise.all([taking.stop(), refusing.stop(), backend.stop(), marketplace.close(), stores.close()]),
  );
  const outside = {
    ...providers,
    taking,
    refusing,
    backend,
    marketplace,
    kafka: await otherClient(instance, 'producer'),
  };
  const { admin } = instance;
  const groups = (await admin.all('/v1/ops/groups')).map(({ name }) => name);
  async function steer(group, action, body) {
    const answer = await admin.post(`/v1/ops/groups/${group}/${action}`, body);
    expect(answer.status, answer.body.detail).toBeLessThan(300);
  }
  async function resetAll() {
    await Promise.all(
      groups.map((group) => steer(group, 'reset', { target: { to: 'earliest' }, execute: true })),
    );
    await instance.settled();
  }
  async function erased(request) {
    const { status, body } = await request;
    expect(status, body.detail).toBe(202);
    await until(async () => expect((await admin.get(`/v1/erasures/${body.id}`)).body.state).toBe('done'));
    return body;
  }
  const sends = () =>
    [taking.requests, providers.smtp.received.items, providers.twilio.received.items].map(
      ({ length }) => length,
    );

  const ofTheStart = new Set((await stores.everything()).map(({ id }) => id));
  // The same ids and addresses in both tenants.
  const names = ['gone1', 'gone2'];
  const [neighbour, tenant] = [
    await filledTenant(instance, names, outside),
    await filledTenant(instance, names, outside),
  ];
  const { api, call } = tenant;
  const ownedBy = (entries, { id, partners }) => holding(entries, id, ...partners);
  const filled = new Set([...collectionsInSource(), ...placesOf(await stores.everything())]);
  await until(async () => {
    const places = [...placesOf(ownedBy(await stores.everything(), tenant)), ...OF_THE_INSTANCE];
    expect([...filled].filter((place) => !places.includes(place))).toEqual([]);
  });
  expect((await call('get', '/v1/recipients/desk/inbox')).items.map(({ subject }) => subject)).toContain(
    'truck-gone1 by name entered Depot',
  );

  // Dead letters that are replayed to a paused group wait in its journal.
  await steer('movement', 'pause');
  await steer('movement', 'replay', { all: true });
  const markers = ['truck-gone1', 'person-gone1', '+31610000000', 'buyer-gone1', 'caller-gone1', '2000 0000'];
  const namesake = (await call('get', '/v1/leads?externalId=namesake')).items[0].id;
  const remains = async () =>
    holding(ownedBy(await stores.everything(), tenant), ...markers).filter(
      (entry) => holding([entry], namesake).length === 0,
    );
  // A replay moves dead letters, and a backend's batch comes and goes.
  const named = (entries) =>
    entries.flatMap(({ place, id }) => (/retry|movement|backends/.test(place) ? [] : `${place} ${id}`));
  async function lostOf(earlier) {
    const present = new Set(named(await stores.everything()));
    return earlier.filter((each) => !present.has(each));
  }
  const atFirst = await stores.everything();
  const otherTenant = named(ownedBy(atFirst, neighbour));
  const neighbours = [...otherTenant, ...named(holding(ownedBy(atFirst, tenant), 'gone2', namesake))];
  const channels = async (id) => (await call('get', `/v1/messages/${id}`)).channels;
  const before = { sends: sends(), sent: await channels(tenant.messages.sent) };
  expect
    .soft(placesOf(await remains()))
    .toEqual(
      expect.arrayContaining([
        'parked',
        'movement.retry',
        'history.dlq',
        'lead-enrich.dlq',
        'webhook-send.dlq',
        'suppressions',
      ]),
    );

  const [, , byEmail, byPhone] = await Promise.all([
    erased(api.delete('/v1/trucks/truck-gone1')),
    erased(api.delete('/v1/recipients/person-gone1')),
    erased(api.post('/v1/erasures', { buyer: emailOf('BUYER-gone1') })),
    erased(api.post('/v1/erasures', { buyer: '+31 6 20000000' })),
  ]);
  expect.soft([byEmail.leads, byPhone.leads]).toEqual([1, 1]);
  expect.soft(await remains()).toEqual([]);
  expect
    .soft(holding(await stores.everything(), ...markers).filter(({ place }) => place === 'erasures'))
    .toEqual([]);
  expect.soft(await stores.db.collection('erasures').countDocuments({ sealed: { $exists: true } })).toBe(0);
  const fix = { lat: 1, lon: 2, truck: 'truck-gone1' };
  expect
    .soft((await apiOf(instance.url, tenant.phones[fix.truck].key).post('/v1/locations', fix)).status)
    .toBe(401);
  const askAgain = (truck) => api.post(`/v1/trucks/${truck}/phone`, undefined, { 'idempotency-key': truck });
  expect
    .soft([(await askAgain('truck-gone1')).status, (await askAgain('truck-gone2')).status])
    .toEqual([410, 201]);

  await steer('movement', 'resume');
  await resetAll();
  await Promise.all(groups.map((group) => group !== 'webhook-send' && steer(group, 'replay', { all: true })));
  await instance.json('rebuild', 'history');
  backend.requests.length = 0;
  await call('post', '/v1/backend/resend');
  await until(() => expect(backend.requests.map(({ body }) => body).join()).toContain('truck-gone2'));
  await until(async () =>
    expect(await call('get', '/v1/backend')).toMatchObject({ state: 'idle', backlog: 0 }),
  );
  await instance.settled();
  expect.soft(backend.requests.map(({ body }) => body).join()).not.toContain('truck-gone1');
  expect.soft(await remains()).toEqual([]);
  expect.soft(sends()).toEqual(before.sends);
  expect.soft(await lostOf(neighbours)).toEqual([]);
  expect.soft(await channels(tenant.messages.sent)).toEqual(before.sent);
  expect.soft((await channels(tenant.messages.quiet)).sms).toMatchObject({ skipped: 1, pending: 1 });
  for (const topic of [
    'locations',
    'fleet.events',
    'messages',
    'deliveries',
    'leads.received',
    'leads.stored',
    'webhooks',
  ]) {
    const { body } = await admin.get(`/v1/ops/topics/${topic}/events?tenant=${tenant.id}`);
    const lines = body.split('\n').flatMap((text) => (text.includes(namesake) ? [] : { text }));
    expect.soft([holding(lines, ...markers), holding(lines, 'gone2').length > 0], topic).toEqual([[], true]);
  }

  await erased(admin.delete(`/v1/tenants/${tenant.name}`));
  expect
    .soft([(await api.get('/v1/trucks')).status, (await tenant.post({ id: 'x', dealer: 'd1' })).status])
    .toEqual([401, 404]);
  for (const replay of [() => {}, resetAll]) {
    await replay();
    const entries = await stores.everything();
    expect.soft(placesOf(ownedBy(entries, tenant))).toEqual(['erasures']);
    // Also what does not name its tenant.
    const ofNobody = entries.filter(
      (entry) => !ofTheStart.has(entry.id) && ownedBy([entry], neighbour).length === 0,
    );
    expect
      .soft(
        ofNobody.filter(
          ({ place, id }) => !OF_THE_INSTANCE.includes(place) && !/^(twilio|gateway|smtp|push)/.test(id),
        ),
      )
      .toEqual([]);
  }
  expect.soft(await lostOf(otherTenant)).toEqual([]);
  expect.soft(sends()).toEqual(before.sends);
}, 300_000);
