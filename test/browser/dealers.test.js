import { text } from 'node:stream/consumers';
import { beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { checkLooks, checkView, follow, openConsole, press, rowOf, sees } from '../support/browser.js';
import { attach } from '../support/instance.js';
import { leadsTenant } from '../support/leads.js';
import { startPartner } from '../support/partner.js';

const instance = attach(inject('dataDir'));
const MARKUP = '<img src=x onerror=alert(1)>';
let tenant, dealerKey, rivalLead;

// Six dealers with the same car: the first had 30 views in two days, and each of the others 20.
beforeAll(async () => {
  tenant = await leadsTenant(instance);
  const ads = [0, 1, 2, 3, 4, 5].map((n) => ({
    id: `a/${n}`,
    dealer: `d${n}`,
    title: n ? `Rival car ${n}` : `${MARKUP} Niro`,
    make: 'Kia',
  }));
  await tenant.api.put(
    '/v1/dealers',
    ads.map(({ dealer }, n) => ({ id: dealer, name: `Garage ${n}` })),
  );
  await tenant.api.put('/v1/ads', ads);
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  await tenant.api.post(
    '/v1/ad-stats',
    ads.flatMap(({ id: ad, dealer }, n) => [
      { dealer, ad, at: daysAgo(3), views: 100 },
      { dealer, ad, at: daysAgo(2), views: n ? 120 : 130 },
    ]),
  );
  await tenant.store({ id: '1', dealer: 'd0', ad: 'a/0', name: MARKUP, text: `<script>alert(1)</script>` });
  rivalLead = await tenant.store({ id: '2', dealer: 'd1', ad: 'a/1', name: 'Rival buyer' });
  ({ key: dealerKey } = await tenant.create('/v1/keys', { name: 'lot', scope: 'read', dealer: 'd0' }));
  await instance.settled();
});

test("a dealer signs in on a phone, compares an ad and follows its lead, and users' text stays text", async () => {
  const page = await openConsole(instance, '/', { key: dealerKey, viewport: { width: 390, height: 800 } });
  await sees(rowOf(page, 'Niro'), '50% above');
  await checkView(page);
  const [download] = await Promise.all([page.waitForEvent('download'), follow(page, 'CSV by ad')]);
  expect(await text(await download.createReadStream())).toContain(`a/0,${MARKUP} Niro,Kia`);

  await follow(page, `${MARKUP} Niro`);
  const views = page.getByRole('group', { name: 'Views a day' });
  await expect.poll(() => views.locator('strong').allTextContents()).toEqual(['15', '10']);
  await checkLooks(page, 'ad');

  await follow(page, MARKUP);
  await sees(page, '<script>alert(1)</script>');
  await sees(page, 'Ad found');
  expect(await page.locator('main :is(img, script)').count()).toBe(0);
});

test("neither a dealer nor another tenant reaches a dealer's data by changing the address", async () => {
  const refusals = [403, 404];
  async function expectRefused(page, address, refusal) {
    await page.goto(address);
    await sees(page, refusal);
    expect(await page.locator('main').textContent()).not.toMatch(/Rival|Garage 1/);
  }
  const dealer = await openConsole(instance, '/', { key: dealerKey, refusals });
  await expectRefused(dealer, '/dealers/d1', 'There is nothing for you');
  await expectRefused(dealer, '/ads/a%2F1', 'There is no ad a/1');
  await expectRefused(dealer, '/leads?dealer=d1', 'another dealer');
  await expectRefused(dealer, `/leads/${rivalLead.id}`, 'There is no lead');
  expect(await dealer.evaluate(async () => (await fetch('/v1/dealers/d1/stats.csv')).status)).toBe(403);

  const stranger = await openConsole(instance, '/', { key: (await instance.tenant()).key, refusals });
  await expectRefused(stranger, `/dealers/d1?tenant=${tenant.name}`, 'There is no dealer d1');
  await expectRefused(stranger, `/leads/${rivalLead.id}?tenant=${tenant.name}`, 'There is no lead');
});

test('a manager imports dealers and finds one', async () => {
  const page = await openConsole(instance, '/dealers', { key: tenant.key });
  await press(page, 'Import dealers');
  const buffer = Buffer.from('id,name,email\nn1,Cars of the North,\nn2,South,nobody\n');
  await page.getByLabel('CSV file').setInputFiles({ name: 'dealers.csv', mimeType: 'text/csv', buffer });
  await press(page, 'Import');
  await sees(page, 'Imported 1 of 2 rows');
  await sees(page, 'email: must be an email address');
  await press(page, 'Done');
  await page.getByRole('searchbox').fill('north');
  await page.keyboard.press('Enter');
  await expect
    .poll(() => page.locator('tbody td:first-child').allTextContents())
    .toEqual(['Cars of the North']);
});

test('a refused partner keeps what was typed; mended, it is tested, paused and sent a lead again', async () => {
  const crm = await startPartner();
  onTestFinished(crm.stop);
  const page = await openConsole(instance, '/partners', { key: tenant.key, refusals: [422] });
  await press(page, 'New partner');
  await page.getByLabel('Name').fill('CRM');
  await page.getByLabel('URL').fill(crm.url);
  const headers = page.getByLabel('Headers');
  await headers.fill('Content-Length: 1');
  await press(page, 'Create');
  await expect.poll(() => headers.getAttribute('aria-invalid')).toBe('true');
  expect(await page.getByLabel('URL').inputValue()).toBe(crm.url);
  await headers.fill('X-Token: a:b');
  await press(page, 'Create');
  await sees(page, /^whsec_/);
  await press(page, 'Done');

  await follow(page, 'CRM');
  await press(page, 'Send a test');
  await sees(page, 'The test was answered with 200');
  expect(crm.accepted[0].headers['x-token']).toBe('a:b');
  await press(page, 'Pause');
  await sees(page, 'It has been paused since');
  await tenant.store({ id: '3', dealer: 'd2' });
  await press(page, 'Resume');
  await press(page, 'Send again');
  await expect
    .poll(() => crm.accepted.map(({ body }) => JSON.parse(body).externalId))
    .toEqual([undefined, '3', '3']);
});
