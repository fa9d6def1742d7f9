import { describe, expect, inject, test } from 'vitest';
import { attach } from '../../support/instance.js';
import { leadsTenant, until } from '../../support/leads.js';
import { startPartner } from '../../support/partner.js';
import { milepost } from '../../support/processes.js';

const instance = attach(inject('dataDir'));
const stateOf = async (api, id) => (await api.get(`/v1/erasures/${id}`)).body.state;
const untilDone = (api, { id }) => until(async () => expect(await stateOf(api, id)).toBe('done'));

describe.concurrent('erasure', () => {
  test('of a truck that goes on reporting keeps just what arrived after its time', async () => {
    const { id, api } = await instance.tenant();
    const sent = [];
    async function report() {
      const at = new Date(Date.UTC(2024, 0) + sent.length * 300_000).toISOString();
      const startedAt = Date.now();
      expect((await api.post('/v1/locations', { truck: 'a', at, lat: 50, lon: 4 })).status).toBe(202);
      sent.push({ at, startedAt, endedAt: Date.now() });
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    await report();
    let erasure;
    const erasing = api.delete('/v1/trucks/a').then(async ({ body }) => {
      await untilDone(api, body);
      erasure = (await api.get(`/v1/erasures/${body.id}`)).body;
    });
    while (!erasure) await report();
    await erasing;
    await report();

    const { body: lines } = await instance.admin.get(`/v1/ops/topics/locations/events?tenant=${id}`);
    const kept = lines
      .trim()
      .split('\n')
      .map((line) => new Date(JSON.parse(line).event.fixes[0].at).toISOString());
    const erasedAt = Date.parse(erasure.at);
    for (const { at, startedAt, endedAt } of sent) {
      if (endedAt < erasedAt) expect(kept).not.toContain(at);
      if (startedAt > erasedAt) expect(kept).toContain(at);
    }
    await until(async () =>
      expect((await api.get('/v1/trucks/a/history')).body.points?.map(({ at }) => at)).toEqual(kept),
    );
  });

  test('waits for a handler that is under way, and keeps what the buyer writes next', async ({
    onTestFinished,
  }) => {
    const tenant = await leadsTenant(instance);
    const { api } = tenant;
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const partner = await startPartner(() => held.then(() => 400));
    onTestFinished(partner.stop);
    const { id } = await tenant.create('/v1/partners', { name: 'CRM', url: partner.url });
    const lead = { id: 'first', dealer: 'd1', email: 'buyer-17@example.com' };
    await tenant.store(lead);
    await until(() => expect(partner.requests).toHaveLength(1));

    const asked = api.post('/v1/erasures', { buyer: lead.email });
    await until(async () => {
      const [{ requestedAt, state }] = await api.all('/v1/erasures');
      expect([state, Date.now() - Date.parse(requestedAt) > 3000]).toEqual(['starting', true]);
    });
    partner.answer = () => 200;
    release();
    const { body } = await asked;
    await tenant.post({ ...lead, id: 'second' });
    await untilDone(api, body);
    await until(() => expect(partner.accepted).toHaveLength(1));
    expect(await tenant.found()).toEqual(['second']);
    expect((await api.all(`/v1/partners/${id}/attempts`)).flatMap(({ answer }) => answer ?? [])).toEqual([]);
    expect(
      JSON.stringify(await instance.admin.all('/v1/ops/groups/webhook-send/dead-letters')),
    ).not.toContain(tenant.id);
  });

  test('leaves a scheduled message to the others, and a recipient who is made anew', async () => {
    const { api } = await instance.tenant();
    await api.put('/v1/recipients', [{ id: 'a' }, { id: 'b' }]);
    const message = { to: { ids: ['a', 'b'] }, text: 'Hello', channels: ['inbox'] };
    const sendAt = new Date(Date.now() + 8000).toISOString();
    const { id } = (await api.post('/v1/messages', { ...message, subject: 'Before', sendAt })).body;
    const { body } = await api.delete('/v1/recipients/a');
    await api.put('/v1/recipients', [{ id: 'a' }]);
    await api.post('/v1/messages', { ...message, subject: 'After' });
    await untilDone(api, body);

    const inbox = async (who) =>
      (await api.all(`/v1/recipients/${who}/inbox`)).map(({ subject }) => subject).sort();
    await until(async () =>
      expect([await inbox('a'), await inbox('b')]).toEqual([['After'], ['After', 'Before']]),
    );
    await until(async () => expect((await api.get(`/v1/messages/${id}`)).body.state).toBe('done'));
  });

  test('is asked for by the command, refuses bad input, and is hidden from other tenants', async () => {
    const [{ name, api }, other] = [await instance.tenant(), await instance.tenant()];
    for (const bad of [
      {},
      { truck: 'a', buyer: 'a@example.com' },
      { buyer: 'nobody' },
      { truck: '' },
      { tenant: name },
    ])
      expect((await api.post('/v1/erasures', bad)).status).toBe(422);
    expect((await api.delete(`/v1/tenants/${name}`)).status).toBe(403);

    const erase = (input) =>
      milepost(['erase', 'truck', 'a', '--tenant', name, '--json', '--data', instance.dataDir], { input });
    expect([(await erase('')).exitCode, (await erase('no\n')).exitCode]).toEqual([2, 1]);
    expect(await api.all('/v1/erasures')).toEqual([]);
    const erasure = JSON.parse((await erase('yes\n')).stdout);
    expect(erasure).toMatchObject({ kind: 'truck', state: 'done', by: 'admin' });
    expect(await instance.json('erasures', '--tenant', name)).toEqual([erasure]);
    expect([
      (await other.api.get(`/v1/erasures/${erasure.id}`)).status,
      await other.api.all('/v1/erasures'),
    ]).toEqual([404, []]);

    const again = () => api.post('/v1/erasures', { truck: 'b' }, { 'idempotency-key': 'once' });
    expect((await again()).body.id).toBe((await again()).body.id);
    expect(await instance.json('erase', 'tenant', name, '--yes')).toMatchObject({ state: 'done' });
    expect((await instance.admin.post('/v1/tenants', { name })).status).toBe(201);
  });

  test('of a dealer or an ad is a plain deletion', async () => {
    const { api } = await instance.tenant();
    await api.put('/v1/dealers', [{ id: 'd1' }, { id: 'd2' }]);
    await api.put(
      '/v1/ads',
      ['d1', 'd2', 'd2'].map((dealer, index) => ({ id: `a${index}`, dealer })),
    );
    for (const status of [204, 404])
      for (const path of ['/v1/dealers/d1', '/v1/ads/a1'])
        expect((await api.delete(path)).status).toBe(status);
    const ids = async (path) => (await api.all(path)).map(({ id }) => id);
    expect([await ids('/v1/dealers'), await ids('/v1/ads')]).toEqual([['d2'], ['a2']]);
  });
});
