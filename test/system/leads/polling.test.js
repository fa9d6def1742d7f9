import { expect, onTestFinished, test } from 'vitest';
import { startMarketplace } from '../../../services/demo/stand-ins/marketplace.ts';
import { startInstance } from '../../support/instance.js';

test("a marketplace's views are read page by page over the interval, by one of two processes", async () => {
  const env = {
    MILEPOST_ALLOW_HOSTS: '127.0.0.1',
    MILEPOST_VIEWS_POLL_SECONDS: '4',
    MILEPOST_VIEWS_PAGE_SIZE: '3',
  };
  const instance = await startInstance({ env, args: ['--run', 'api+workers', 'dealer-stats'] });
  onTestFinished(instance.remove);
  const marketplace = await startMarketplace();
  onTestFinished(() => marketplace.close());
  for (let n = 0; n < 11; n++)
    marketplace.ads.set(`m${n}`, { sellerId: `d${n}`, views: 100, make: 'Kia', model: 'EV6' });
  marketplace.trouble.status = (request) => (request === 1 ? 500 : undefined);

  const { api } = await instance.tenant();
  await api.put('/v1/ads', [{ id: 'm10', dealer: 'd10', make: 'Kia' }]);
  const startedAt = Date.now();
  await api.put('/v1/marketplace', marketplace.settings);
  const adOf = async (n) => (await api.get(`/v1/dealers/d${n}/stats`)).body.items?.[0];
  async function expectTotals(views) {
    for (let n = 0; n < 11; n++) await expect.poll(async () => (await adOf(n))?.total.views).toBe(views);
  }
  await expectTotals(100);

  for (const ad of marketplace.ads.values()) ad.views = 20; // The counters restart.
  await expectTotals(120);

  // Ads that the tenant did not list get their details from the marketplace, also after a failure.
  expect(await adOf(0)).toMatchObject({ model: 'EV6', views: 20, benchmark: { basis: ['make', 'model'] } });
  expect((await adOf(10)).benchmark.basis).toEqual(['make']);
  expect(marketplace.asked.ads).toBe(11);
  // Four pages in four seconds, and three that may be due at the start.
  expect(marketplace.asked.statistics).toBeLessThanOrEqual((Date.now() - startedAt) / 1000 + 4);
});
