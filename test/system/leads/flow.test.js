import { Webhook } from 'standardwebhooks';
import { expect, inject, onTestFinished, test } from 'vitest';
import { connect, createHttpProducer, InvalidEventError, topics } from '../../../dist/sdk/index.js';
import { attach } from '../../support/instance.js';
import { leadsTenant, SECRET } from '../../support/leads.js';
import { startPartner } from '../../support/partner.js';

const instance = attach(inject('dataDir'));

test('a signed lead is stored with its ad, and reaches the partner signed', async () => {
  const { api, create, post, read, trail } = await leadsTenant(instance);
  const partner = await startPartner();
  onTestFinished(partner.stop);
  const { secret } = await create('/v1/partners', { name: 'crm', url: partner.url });
  await api.put('/v1/ads', [{ id: 'a1', dealer: 'd1', title: 'Volvo V60', price: 18_500 }]);

  const sent = { id: 'l1', dealer: 'd1', ad: 'a1', name: 'buyer-17', colour: 'red' };
  const { status, body } = await post(sent);
  expect(status).toBe(202);
  await instance.settled();

  const lead = { id: body.id, externalId: 'l1', dealer: 'd1', adDetails: { title: 'Volvo V60' } };
  expect(partner.accepted).toHaveLength(1);
  const [delivery] = partner.accepted;
  expect(new Webhook(secret).verify(delivery.body, delivery.headers)).toMatchObject(lead);
  expect(await read(body.id)).toMatchObject({ ...lead, raw: JSON.stringify(sent), status: 'new' });
  expect(await trail(body.id)).toMatchObject({
    enriched: { outcome: 'found' },
    partners: [{ name: 'crm', state: 'sent' }],
    notice: { state: 'skipped' },
  });
});

test("a source's repeated id is one lead, and another source's is another", async () => {
  const { create, post, store, found } = await leadsTenant(instance);
  const partner = await startPartner();
  onTestFinished(partner.stop);
  await create('/v1/partners', { name: 'crm', url: partner.url });
  const first = await store({ id: 7, dealer: 'unknown', ad: 'unknown', text: 'first' });
  expect(first).toMatchObject({ externalId: '7', enrichment: 'missing', adDetails: null });

  await Promise.all(['unknown', 'other'].map((dealer) => post({ id: '7', dealer, text: 'again' })));
  await post(
    { id: 7, dealer: 'd2', text: 'second' },
    undefined,
    await create('/v1/lead-sources', { name: 'other', secret: SECRET }),
  );
  await instance.settled();
  expect(await found()).toEqual(['7', '7']);
  expect(partner.requests.map(({ body }) => JSON.parse(body).text).sort()).toEqual(['first', 'second']);
});

test("a dealer's notice is in the trail, and not among the tenant's own messages", async () => {
  const { api, store, trail } = await leadsTenant(instance);
  await api.put('/v1/dealers', [{ id: 'd1', email: 'd1@example.com' }]);
  const { id } = await store({ id: 'l1', dealer: 'd1', name: '{{ name', text: '{% if' });
  await instance.settled();
  expect((await trail(id)).notice).toMatchObject({ to: 'd1@example.com', at: expect.any(String) });
  expect((await api.get(`/v1/messages/notice_${id}`)).body.subject).toBe('New lead from {{ name');
  expect(await api.all('/v1/messages')).toEqual([]);
});

test('trusted producers send over HTTP and over Kafka, also with their own time', async () => {
  const { id: tenant, key, api, source } = await leadsTenant(instance);
  const client = connect(instance.connection);
  const http = createHttpProducer({ url: instance.url, key });
  onTestFinished(() => Promise.all([client.close(), http.close()]));
  const yesterday = Date.now() - 86_400_000;
  for (const [way, producer] of Object.entries({ http, kafka: client.producer({ tenant }) })) {
    await producer.send(topics.leadsReceived, { id: way, dealer: 'd1', receivedAt: yesterday });
    await producer.send(topics.leadsReceived, { externalId: 'both', dealer: 'd1', name: 'buyer-17' });
  }
  for (const bad of [
    { dealer: null },
    { source: source.id },
    { receivedAt: 1_800_000_000 },
    { name: 5 },
    { text: 'x'.repeat(100_000) },
  ])
    await expect(http.send(topics.leadsReceived, { dealer: 'd1', ...bad })).rejects.toThrow(
      InvalidEventError,
    );

  await instance.settled();
  const earlier = { source: null, receivedAt: new Date(yesterday).toISOString() };
  expect(await api.all('/v1/leads')).toMatchObject([
    { externalId: 'both', name: 'buyer-17' },
    earlier,
    earlier,
  ]);
});
