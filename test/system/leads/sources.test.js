import { Webhook } from 'standardwebhooks';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { connect, topics } from '../../../dist/sdk/index.js';
import { openMongo } from '../../../dist/services/base/mongo.js';
import { attach } from '../../support/instance.js';
import { leadsTenant, SECRET, sign, until } from '../../support/leads.js';

const instance = attach(inject('dataDir'));
const client = connect(instance.connection);
const { mongo, db } = openMongo(instance.connection.mongodbUri);
afterAll(() => Promise.all([client.close(), mongo.close()]));

const raw = '{ "id": "l1", "dealer": "d1" }';
const signedWith = (secret) => ({ 'x-signature': sign(raw, secret) });

describe.concurrent('a source', () => {
  test('refuses a wrong signature and a large body, which reach no topic', async () => {
    const { id, api, source, post } = await leadsTenant(instance);
    const compact = { 'x-signature': sign(JSON.stringify(JSON.parse(raw))) };
    for (const headers of [{}, signedWith('wrong'), compact, { 'x-signature': 'zz' }])
      expect((await post(raw, headers)).status).toBe(401);
    expect((await post(raw.padEnd(100_001))).status).toBe(413);
    expect((await post(raw.padEnd(100_000))).status).toBe(202);
    await api.delete(`/v1/lead-sources/${source.id}`);
    expect((await post(raw)).status).toBe(404);

    const sizes = [];
    for await (const batch of client.read(topics.leadsReceived, { keyPrefix: `${id}/` }))
      sizes.push(...batch.map(({ event }) => event.raw.length));
    expect(sizes).toEqual([100_000]);
  });

  test('takes the Marktplaats form', async () => {
    const { store } = await leadsTenant(instance, { form: 'marktplaats' });
    const body = JSON.stringify({ id: 'e1', eventData: { sellerId: 17, itemId: 'm1', text: 'Sold?' } });
    const lead = { externalId: 'e1', dealer: '17', ad: 'm1', text: 'Sold?' };
    expect(await store(body, { 'x-ecg-signature': sign(body) })).toMatchObject(lead);
  });

  test('takes what the standardwebhooks library signs, under its id', async () => {
    const { source, store } = await leadsTenant(instance, { form: 'standard-webhooks', secret: undefined });
    const [body, now] = ['{"type":"lead.created","data":{"dealer":"d1"}}', new Date()];
    const headers = {
      'webhook-id': 'msg_1',
      'webhook-timestamp': String(Math.floor(now / 1000)),
      'webhook-signature': new Webhook(source.secret).sign('msg_1', now, body),
    };
    expect(await store(body, headers)).toMatchObject({ externalId: 'msg_1', dealer: 'd1' });
  });

  test('keeps the letters of a body that is not UTF-8', async () => {
    const { store } = await leadsTenant(instance);
    const body = Buffer.from('{"id":"l1","dealer":"d1","text":"Citroën"}', 'latin1');
    expect((await store(body)).text).toBe('Citroën');
  });

  test('has its old secret through the overlap only, and none in the clear', async () => {
    const { api, source, post } = await leadsTenant(instance);
    const path = `/v1/lead-sources/${source.id}`;
    const statuses = (...secrets) =>
      Promise.all(secrets.map(async (secret) => (await post(raw, signedWith(secret))).status));

    const made = (await api.post(`${path}/rotate`, {})).body.secret;
    expect(await statuses(SECRET, made)).toEqual([202, 202]);
    const kept = [await db.collection('leadSources').findOne({ _id: source.id }), (await api.get(path)).body];
    for (const secret of [SECRET, made]) expect(JSON.stringify(kept)).not.toContain(secret);

    await api.post(`${path}/rotate`, { secret: '$third', overlapSeconds: 0 });
    expect(await statuses(SECRET, made, '$third')).toEqual([401, 401, 202]);
  });

  test('belongs to its tenant alone', async () => {
    const [{ source }, { api }] = await Promise.all([leadsTenant(instance), instance.tenant()]);
    const path = `/v1/lead-sources/${source.id}`;
    const answers = [api.get(path), api.patch(path, {}), api.post(`${path}/rotate`, {}), api.delete(path)];
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([404, 404, 404, 404]);
    expect(await api.all('/v1/lead-sources')).toEqual([]);
  });

  test('makes a dead letter of a body that does not fit, to replay after the mapping is mended', async () => {
    const { api, source, post } = await leadsTenant(instance);
    const { status, body } = await post({ ref: 'r1', seller: { number: 17 } });
    const answeredAt = Date.now();
    expect([status, body.unmapped]).toEqual([202, expect.stringContaining('no id at "id"')]);

    const group = '/v1/ops/groups/lead-enrich';
    const own = async () =>
      (await instance.admin.all(`${group}/dead-letters`)).filter(({ value }) => value?.source === source.id);
    await until(async () =>
      expect(await own()).toMatchObject([{ error: expect.stringContaining("mend the source's mapping") }]),
    );
    await api.patch(`/v1/lead-sources/${source.id}`, { mapping: { id: 'ref', dealer: 'seller.number' } });
    await instance.json('dlq', 'replay', 'lead-enrich', '--id', (await own())[0].id);

    await until(async () =>
      expect(await api.all('/v1/leads')).toMatchObject([{ externalId: 'r1', dealer: '17' }]),
    );
    expect(Date.parse((await api.all('/v1/leads'))[0].receivedAt)).toBeLessThanOrEqual(answeredAt);
    await until(async () => expect(await own()).toEqual([]));
  });
});
