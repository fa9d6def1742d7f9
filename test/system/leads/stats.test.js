import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { connect, createHttpProducer, topics } from '../../../dist/sdk/index.js';
import { openMongo } from '../../../services/base/mongo.ts';
import { postAds } from '../../../services/leads/stats/ledger.ts';
import { writeLeads, writeTotals } from '../../../services/leads/stats/write.ts';
import { attach } from '../../support/instance.js';
import { leadsTenant } from '../../support/leads.js';
import { HOUR, marketOf } from '../../support/market.js';
import { dateIn, modelStats } from '../../support/stats-model.js';

const instance = attach(inject('dataDir'));
const zone = 'Pacific/Auckland';
const iso = (total) => ({ ...total, at: new Date(total.at).toISOString() });
const { mongo, db } = openMongo(instance.connection.mongodbUri);
afterAll(() => mongo.close());

/** Gives the widths of the benchmarks that it saw. */
async function expectModel(api, market) {
  const model = modelStats({ zone, ...market });
  const date = (day) => dateIn('UTC')(market.start + day * 24 * HOUR);
  const widths = new Set();
  for (const dealer of market.dealers) {
    for (const [from, to] of [
      [-3, 72],
      [20, 26],
      [33, 33],
    ].map((days) => days.map(date))) {
      const { body } = await api.get(`/v1/dealers/${encodeURIComponent(dealer)}/stats?from=${from}&to=${to}`);
      expect(body).toMatchObject(model(dealer, from, to));
      for (const { benchmark } of body.items) widths.add(benchmark?.basis.length ?? 0);
    }
  }
  return [...widths].sort();
}

describe('statistics and benchmarks equal the model', () => {
  const market = marketOf(6, 12, 150);
  let api;

  beforeAll(async () => {
    const tenant = await leadsTenant({ tenant: () => instance.tenant({ timezone: zone }) });
    ({ api } = tenant);
    // The same cars, dealers and ads in another tenant must change nothing.
    const other = await instance.tenant();
    const { ads, totals } = marketOf(7, 12, 50);
    await other.api.put('/v1/ads', ads);
    await other.api.post('/v1/ad-stats', totals.map(iso));

    const client = connect(instance.connection);
    const kafka = client.producer({ tenant: tenant.id });
    const http = createHttpProducer({ url: instance.url, key: tenant.key });
    const part = (items, rest) => items.filter((_item, index) => index % 3 === rest);
    // Leads of past days can only be had from the topic that follows storing.
    const sendLeads = (leads) =>
      leads.map(({ at, ...lead }) =>
        kafka.send(topics.leadsStored, { ...lead, externalId: lead.id, receivedAt: at, enrichment: 'none' }),
      );
    await api.put('/v1/ads', part(market.ads, 0));
    await Promise.all([
      ...sendLeads(part(market.leads, 0)),
      api.post('/v1/ad-stats', part(market.totals, 0).map(iso)),
    ]);
    await instance.settled();
    await Promise.all([
      api.put('/v1/ads', part(market.ads, 1)),
      ...sendLeads(part(market.leads, 1)),
      ...part(market.totals, 1).map((total) => kafka.send(topics.adStats, total)),
      ...part(market.totals, 2).map((total) => http.send(topics.adStats, total)),
    ]);
    await instance.settled();
    await Promise.all([api.put('/v1/ads', part(market.ads, 2)), ...sendLeads(part(market.leads, 2))]);

    const signed = { id: 'signed', dealer: market.ads[0].dealer, ad: market.ads[0].id };
    const [{ body }] = await Promise.all([tenant.post(signed), tenant.post(signed)]);
    await Promise.all([http.close(), client.close(), instance.settled()]);
    market.leads.push({ ...signed, at: Date.parse((await api.get(`/v1/leads/${body.id}`)).body.receivedAt) });
  });

  test('at every width of the comparison', async () => {
    expect(await expectModel(api, market)).toEqual([0, 1, 2, 3, 4]);
  });

  test('after ads have changed their details or their dealer', async () => {
    const changes = [{ price: 30_000 }, { model: 'C4' }, { make: null }, { dealer: 'd5' }];
    const changed = market.ads.slice(0, 24).map((ad, index) => Object.assign(ad, changes[index % 4]));
    await api.put('/v1/ads', changed);
    await expectModel(api, market);
  });

  test('after a reset to the earliest offset', async () => {
    await instance.json('groups', 'reset', 'dealer-stats', '--to-earliest', '--execute');
    await instance.settled();
    await expectModel(api, market);
  });
});

test('writers that race, and fail at any write, leave the figures of the model', async () => {
  const { id, api } = await instance.tenant({ timezone: zone });
  const market = marketOf(8, 7, 60);
  await api.put('/v1/ads', market.ads);

  let [writes, crashes] = [0, 0];
  const crashing = (collection) =>
    new Proxy(collection, {
      get(target, name) {
        if (/^(insert|replace|update|bulk)/.test(name) && ++writes % 7 === 0 && crashes++ < 40)
          return () => Promise.reject(new Error('crash'));
        return target[name].bind(target);
      },
    });
  const frail = { collection: (name) => crashing(db.collection(name)) };

  async function write(totals, leads) {
    try {
      const viewed = await writeTotals(frail, id, zone, totals);
      await postAds(frail, id, [...new Set([...viewed, ...(await writeLeads(frail, id, zone, leads))])]);
    } catch (error) {
      if (error.message !== 'crash') throw error;
      await write(totals, leads);
    }
  }
  const [totals, leads] = [
    [...market.totals],
    market.leads.map((lead) => ({ ...lead, receivedAt: lead.at })),
  ];
  await Promise.all(
    [1, 2, 3].map(async () => {
      while (totals.length + leads.length > 0) await write(totals.splice(0, 40), leads.splice(0, 15));
    }),
  );
  expect(crashes).toBeGreaterThan(10);
  expect((await expectModel(api, market)).length).toBeGreaterThan(1);
});
