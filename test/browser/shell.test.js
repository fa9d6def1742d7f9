import { expect, inject, test } from 'vitest';
import { checkLooks, follow, openConsole, press, sees } from '../support/browser.js';
import { attach, uniqueName } from '../support/instance.js';

const instance = attach(inject('dataDir'));
const key = instance.connection.adminKey;

test('a wrong key is marked, and the right one opens the address that was asked for', async () => {
  const page = await openConsole(instance, '/tenants', { refusals: [401] });
  await checkLooks(page, 'sign-in');
  await page.getByLabel('Email address').fill('nobody@example.com');
  await press(page, 'Email me a link');
  await sees(page, 'If nobody@example.com has access');
  await press(page, 'Use a key instead');
  const field = page.getByLabel('Key', { exact: true });
  await field.fill('mp_wrong');
  await field.press('Enter');
  await expect.poll(() => field.getAttribute('aria-invalid')).toBe('true');
  await field.fill(key);
  await field.press('Enter');
  await page.getByRole('heading', { name: 'Tenants' }).waitFor();

  await press(page, 'Sign out');
  await sees(page, 'Sign in to Milepost');
  expect(await page.context().cookies()).toEqual([]);
});

test('a refused form keeps what was typed and marks the field, and a name stays text', async () => {
  const name = `<img src=x> ${uniqueName('haulage')}`;
  const page = await openConsole(instance, '/', { key, refusals: [422] });
  await follow(page, 'Tenants');
  await press(page, 'New tenant');
  const field = page.getByLabel('Name');
  await field.fill('x'.repeat(101));
  await page.getByLabel('Email address').fill('office@example.com');
  await press(page, 'Create');
  await expect.poll(() => field.getAttribute('aria-invalid')).toBe('true');
  expect(await page.getByLabel('Email address').inputValue()).toBe('office@example.com');
  await checkLooks(page, 'new-tenant');

  await field.fill(name);
  await press(page, 'Create');
  await sees(page, /^mp_/);
  await press(page, 'Done');
  await page
    .locator('option', { hasText: name })
    .or(page.getByRole('link', { name }))
    .first()
    .waitFor({ state: 'attached' });
  await checkLooks(page, 'tenants');
});

test('the printed link opens the flow signed in, with under 200 kB of files', async () => {
  const { url } = (await instance.admin.post('/v1/console-links', {})).body;
  const page = await openConsole(instance, url);
  await sees(page, 'Records in');
  expect(page.url()).toBe(`${instance.url}/flow`);
  const sizes = await page.evaluate(async () => {
    await document.fonts.ready;
    const entries = [
      ...performance.getEntriesByType('navigation'),
      ...performance.getEntriesByType('resource'),
    ];
    return entries.filter(({ name }) => !name.includes('/v1/')).map(({ transferSize }) => transferSize);
  });
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  expect(bytes).toBeGreaterThan(30_000);
  expect(bytes).toBeLessThan(200_000);
  await checkLooks(page, 'first-view');
});

test('a view says when the server is away, keeps what it had, and recovers', async () => {
  const page = await openConsole(instance, '/topics', { key, refusals: [503] });
  await sees(page, 'leads.received');
  await page.route('**/v1/ops/flow', (route) =>
    route.fulfill({ status: 503, json: { detail: 'Kafka is away.' } }),
  );
  await sees(page, 'Kafka is away.');
  await sees(page, 'leads.received');
  await page.unrouteAll();
  await page.getByRole('alert').waitFor({ state: 'detached' });
});
