import { expect, inject, test } from 'vitest';
import { checkLooks, follow, openConsole, press, sees } from '../support/browser.js';
import { attach, uniqueName } from '../support/instance.js';

const instance = attach(inject('dataDir'));
const key = instance.connection.adminKey;

test('a wrong key is marked, and the right one opens the address that was asked for', async () => {
  const page = await openConsole(instance, '/tenants', { refusals: [401] });
  await checkLooks(page, 'sign-in');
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
