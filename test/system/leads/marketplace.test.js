import { afterAll, describe, expect, inject, test } from 'vitest';
import { startMarketplace } from '../../../services/demo/stand-ins/marketplace.ts';
import { attach } from '../../support/instance.js';
import { leadsTenant, until } from '../../support/leads.js';
import { range } from '../../support/stages.js';

const instance = attach(inject('dataDir'));
const undo = [];
afterAll(() => Promise.all(undo.map((step) => step())));

async function withMarketplace(settings = {}) {
  const [tenant, market] = await Promise.all([leadsTenant(instance), startMarketplace()]);
  undo.push(() => tenant.api.delete('/v1/marketplace').then(market.close));
  for (const n of range(20))
    market.ads.set(`a${n}`, { sellerId: 'd1', views: 0, title: `Car ${n}`, make: 'Kia', price: 9950.5 });
  // Listed, or the poll of views would ask for them too.
  await tenant.api.put(
    '/v1/ads',
    [...market.ads.keys()].map((id) => ({ id, dealer: 'd1' })),
  );
  if (settings.refreshToken) market.refreshTokens.add(settings.refreshToken);
  expect((await tenant.api.put('/v1/marketplace', { ...market.settings, ...settings })).status).toBe(200);
  await until(() => expect(market.asked.statistics).toBe(1));
  return { ...tenant, market, ask: (ad, id = ad) => tenant.store({ id, dealer: 'd1', ad }) };
}

describe.concurrent('a marketplace', () => {
  test('is asked once for an ad, however many leads name it', async () => {
    const { market, ask } = await withMarketplace();
    const leads = await Promise.all(range(20).map((n) => ask('a1', `l${n}`)));
    for (const { adDetails } of [...leads, await ask('a1', 'later')])
      expect(adDetails).toMatchObject({ title: 'Car 1', make: 'Kia', price: 9950.5 });
    expect(market.asked).toMatchObject({ tokens: 1, ads: 1 });
  });

  test('may lack an ad, which is then taken from the stored ones if it is there', async () => {
    const { api, ask } = await withMarketplace();
    await api.put('/v1/ads', [{ id: 'sold', dealer: 'd1', title: 'Sold car' }]);
    expect(await Promise.all(['sold', 'gone', '../x?y', '..'].map((ad) => ask(ad)))).toMatchObject([
      { enrichment: 'found', adDetails: { title: 'Sold car' } },
      ...range(3).map(() => ({ enrichment: 'missing' })),
    ]);
  });

  test('gets each single-use refresh token once, when it refuses the access token', async () => {
    const { api, market, ask } = await withMarketplace({ refreshToken: 'first-refresh' });
    for (const round of range(3)) {
      const leads = await Promise.all(range(3).map((n) => ask(`a${3 * round + n}`)));
      expect(leads.map(({ enrichment }) => enrichment)).toEqual(['found', 'found', 'found']);
      market.accessTokens.clear();
    }
    expect(market.asked.tokens).toBe(3);
    const shown = JSON.stringify((await api.get('/v1/marketplace')).body);
    for (const secret of [market.settings.clientSecret, 'refresh']) expect(shown).not.toContain(secret);
  });

  test('is asked no faster than its rate', async () => {
    const { ask } = await withMarketplace({ requestsPerSecond: 5 });
    const start = Date.now();
    await Promise.all(range(11).map((n) => ask(`a${n}`)));
    expect(Date.now() - start).toBeGreaterThanOrEqual(2000);
  });

  test('is asked again after 429 and 500', async () => {
    const { api, market, ask } = await withMarketplace();
    market.trouble.status = (request) => [429, 500][request - 1];
    expect(await ask('a1')).toMatchObject({ enrichment: 'found' });
    expect(market.asked.ads).toBe(3);
    expect((await api.get('/v1/marketplace')).body.lastFailure.reason).toMatch(/answered (429|500)/);
  });

  test('that stays down holds a lead only for a while, and gives its ad later', async () => {
    const { market, ask, read, trail } = await withMarketplace({ patienceSeconds: 2 });
    market.trouble.status = () => 500;
    const { id, ...lead } = await ask('a1');
    expect(lead).toMatchObject({ enrichment: 'pending', adDetails: null });
    const { received, enriched, stored } = await trail(id);
    expect(enriched).toEqual({ at: null, outcome: 'pending' });
    expect(Date.parse(stored.at) - Date.parse(received.at)).toBeGreaterThanOrEqual(2000);

    market.trouble.status = undefined;
    await until(async () =>
      expect(await read(id)).toMatchObject({ enrichment: 'found', adDetails: { title: 'Car 1' } }),
    );
  });

  test('that always fails for some ads still gives the others at once', async () => {
    const { market, ask } = await withMarketplace({ patienceSeconds: 0 });
    market.trouble.status = (_request, ad) => (ad.startsWith('bad') ? 403 : undefined);
    await Promise.all(range(4).map((n) => ask(`bad${n}`)));
    await until(async () => expect(market.asked.ads).toBeGreaterThanOrEqual(8));
    expect(await ask('a1')).toMatchObject({ enrichment: 'found' });
  });
});
