import { Webhook } from 'standardwebhooks';
import { afterAll, describe, expect, inject, test, vi } from 'vitest';
import { connect, topics } from '../../../dist/sdk/index.js';
import { AddressGuard } from '../../../dist/services/base/http/address-guard.js';
import { openMongo } from '../../../dist/services/base/mongo.js';
import { Parking } from '../../../dist/services/base/parking.js';
import { createWebhooks } from '../../../dist/services/webhooks/index.js';
import { attach } from '../../support/instance.js';
import { startPartner } from '../../support/partner.js';
import { range } from '../../support/stages.js';

const instance = attach(inject('dataDir'));
const client = connect(instance.connection);
const producer = client.producer();
const { mongo, db } = openMongo(instance.connection.mongodbUri);
const webhooks = createWebhooks({ db, parking: new Parking(db, client), guard: new AddressGuard([]) }, {});
const servers = [];
afterAll(() => Promise.all([client.close(), mongo.close(), ...servers.map(({ stop }) => stop())]));

const until = (check) => vi.waitFor(check, { timeout: 40_000, interval: 100 });
const subjects = (requests) => requests.map(({ body }) => JSON.parse(body).subject).sort();
const names = (count) =>
  range(count)
    .map((n) => `lead-${n}`)
    .sort();

async function newTenant(fields) {
  const tenant = await instance.tenant(fields);
  return {
    ...tenant,
    async partner(settings, answer) {
      const server = await startPartner(answer);
      servers.push(server);
      const { body } = await tenant.api.post('/v1/partners', { name: 'CRM', url: server.url, ...settings });
      const path = `/v1/partners/${body.id}`;
      return Object.assign(server, body, { path, read: async () => (await tenant.api.get(path)).body });
    },
    async forward(subject, more) {
      const payload = JSON.stringify({ subject, name: 'Zoë' });
      const addressed = await webhooks.address({
        tenant: tenant.id,
        type: 'lead',
        about: 'd1',
        subject,
        payload,
        at: 1000,
        ...more,
      });
      await Promise.all(addressed.map((webhook) => producer.send(topics.webhooks, webhook)));
      return addressed.map(({ partner }) => partner).sort();
    },
    trail: (subject) => webhooks.deliveriesOf(tenant.id, subject),
  };
}

describe.concurrent('forwarding', () => {
  test('goes signed to the partners that an event first had, once, and again when asked', async () => {
    const { api, partner, forward } = await newTenant();
    const all = await partner({ headers: { 'x-api-key': 'theirs' } });
    const chosen = await partner({ dealers: ['$d2'] });
    const fleet = await partner({ events: ['fleet.geofence'], dealers: ['$d2'] });
    expect(await Promise.all([forward('a'), forward('a')])).toEqual([[all.id], [all.id]]);
    expect(await forward('b', { about: '$d2', at: 2000 })).toEqual([all.id, chosen.id].sort());
    expect(await forward('c', { type: 'fleet.geofence' })).toEqual([fleet.id]);
    await partner();
    expect(await forward('a')).toEqual([all.id]);
    await forward('d', { at: 3000 });
    await until(() => expect(subjects(all.requests)).toEqual(['a', 'b', 'd']));

    const { secret } = (await api.post(`${all.path}/rotate-secret`)).body;
    expect((await api.post(`${all.path}/test`)).body).toMatchObject({ outcome: 'sent', status: 200 });
    const probe = all.requests.pop();
    for (const key of [secret, all.secret])
      expect(new Webhook(key).verify(probe.body, probe.headers).test).toBe(true);

    const range = { from: new Date(1000), to: new Date(3000) };
    expect((await api.post(`${all.path}/resend`, range)).body).toEqual({ deliveries: 2 });
    await api.post(`${all.path}/resend`, { subject: 'a' });
    await until(() => expect(subjects(all.requests)).toEqual(['a', 'a', 'a', 'b', 'b', 'd']));
    expect(new Set(all.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(3);
    for (const { body, headers } of all.requests) {
      expect(new Webhook(all.secret).verify(body, headers).name).toBe('Zoë');
      expect(headers['x-api-key']).toBe('theirs');
    }
    await until(async () => expect(await api.all(`${all.path}/attempts?subject=a`)).toHaveLength(3));
  });

  test('retries a failure, dead-letters a refusal, and tries that again only on a replay', async () => {
    const { id, partner, forward, trail } = await newTenant();
    const statuses = [500, 307, 503, 200];
    const crm = await partner({}, () => statuses.shift());
    await forward('a');
    const group = '/v1/ops/groups/webhook-send';
    const dead = await until(async () => {
      const letter = (await instance.admin.all(`${group}/dead-letters`)).find((each) =>
        JSON.stringify(each).includes(id),
      );
      expect(letter.error).toContain('307');
      return letter;
    });
    await forward('a');
    expect(await trail('a')).toMatchObject([{ state: 'refused' }]);
    await instance.json('dlq', 'replay', 'webhook-send', dead.id);
    await until(async () => expect(await trail('a')).toMatchObject([{ state: 'sent' }]));
    expect((await trail('a'))[0].attempts.map(({ status }) => status)).toEqual([500, 307, 503, 200]);
    expect(crm.requests.map(({ path }) => path)).toEqual(Array(4).fill('/hook'));
  });

  test('parks the backlog of a partner that is down or hangs, tells once, and sends it whole', async () => {
    const { api, partner, forward } = await newTenant({ email: 'owner@example.com' });
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const down = await partner({ concurrency: 4 }, () => 503);
    const hanging = await partner({ concurrency: 4 }, () => released);
    const healthy = await partner();
    await Promise.all(names(300).map((name) => forward(name)));
    await until(() => expect(subjects(healthy.accepted)).toEqual(names(300)));
    await until(async () => expect((await hanging.read()).backlog).toBeGreaterThan(200));
    expect(hanging.mostOpen).toBe(4);
    release(200);
    await until(async () => expect(await down.read()).toMatchObject({ state: 'down', backlog: 300 }));
    await until(async () =>
      expect(await api.all('/v1/messages')).toMatchObject([{ subject: 'Partner CRM is down' }]),
    );
    expect(down.requests.length).toBeLessThan(40);

    down.answer = () => 200;
    await until(() => expect(subjects(down.accepted)).toEqual(names(300)));
    await until(() => expect([...new Set(subjects(hanging.accepted))]).toEqual(names(300)));
    await until(async () => expect(await down.read()).toMatchObject({ state: 'active', backlog: 0 }));
  });

  test("keeps a paused partner's backlog, but for what is erased or deleted", async () => {
    const { id, api, partner, forward, trail } = await newTenant();
    const [kept, deleted] = [await partner(), await partner()];
    for (const { path } of [kept, deleted]) await api.post(`${path}/pause`);
    await Promise.all([forward('a'), forward('b'), forward('c', { about: 'd2' })]);
    await until(async () =>
      expect([await kept.read(), await deleted.read()]).toMatchObject([{ backlog: 3 }, { backlog: 3 }]),
    );
    await webhooks.erase({ tenant: id, kind: 'buyer', subjects: ['lead/b', 'lead/c'] });
    expect([await forward('b'), await forward('c')]).toEqual([[], []]);
    expect(await db.collection('webhookEvents').countDocuments({ tenant: id, payload: /Zoë/ })).toBe(1);
    await api.delete(deleted.path);
    await api.post(`${kept.path}/resume`);
    await until(async () =>
      expect((await trail('a')).map(({ state }) => state).sort()).toEqual(['cancelled', 'sent']),
    );
    await until(async () => expect(await db.collection('parked').countDocuments({ tenant: id })).toBe(0));
    expect([subjects(kept.requests), deleted.requests]).toEqual([['a'], []]);
  });

  test('changes a partner, refuses bad input, and hides it from other tenants', async () => {
    const [{ api, partner }, other] = [await newTenant(), await newTenant()];
    const { path, url, secret } = await partner({ dealers: ['d1'], headers: { authorization: 'hidden' } });
    for (const bad of [
      { url: url.replace('http', 'ftp') },
      { dealers: [] },
      { headers: { 'webhook-id': 'x' } },
    ])
      expect((await api.patch(path, bad)).status).toBe(422);
    expect((await api.patch(path, {})).status).toBe(200);
    await api.patch(path, { name: 'New', dealers: null });
    const listed = await api.all('/v1/partners');
    expect(listed).toMatchObject([{ name: 'New', dealers: null, headers: ['authorization'] }]);
    const stored = JSON.stringify([listed, await db.collection('partners').findOne({ _id: listed[0].id })]);
    for (const hidden of [secret, 'hidden']) expect(stored).not.toContain(hidden);
    for (const [method, tail] of [
      ['get', ''],
      ['delete', ''],
      ['get', '/attempts'],
      ['post', '/test'],
      ['post', '/pause'],
    ])
      expect((await other.api[method](path + tail)).status).toBe(404);
  });
});
