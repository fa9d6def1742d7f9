import { expect, inject, test } from 'vitest';
import { checkLooks, follow, openConsole, press, rowOf, sees } from '../support/browser.js';
import { apiOf, attach, uniqueName } from '../support/instance.js';

const instance = attach(inject('dataDir'));
const { admin } = instance;

test('a manager adds a user, whose link survives a visit, works once, and ends with the removal', async () => {
  const tenant = await instance.tenant();
  const email = `${uniqueName('person')}@example.com`;
  const manager = await openConsole(instance, '/users', { key: tenant.key });
  await press(manager, 'Invite');
  await manager.getByLabel('Email address').fill(email);
  await manager.getByLabel('Role').selectOption('manager');
  await press(manager.getByRole('dialog'), 'Invite');
  await rowOf(manager, email).waitFor();
  await checkLooks(manager, 'users');

  const [user] = await tenant.api.all('/v1/users');
  const { url } = (await admin.post('/v1/console-links', { user: user.id })).body;
  const scanner = await openConsole(instance, url, { refusals: [401] });
  await sees(scanner, 'This link signs you in');
  const page = await openConsole(instance, url, { refusals: [401] });
  await sees(page, 'This link signs you in');
  expect(page.url()).toBe(`${instance.url}/sign-in`);
  await press(page, 'Sign in');
  await sees(page, `manager at ${tenant.name}`);
  await press(scanner, 'Sign in');
  await sees(scanner, 'This link has been used');

  await press(rowOf(manager, email), 'Remove');
  await press(manager.getByRole('dialog'), 'Remove');
  await sees(manager, 'No users yet');
  await page.reload();
  await sees(page, 'Sign in to Milepost');
});

test('an operator switches tenant, makes a key for it, and revokes it', async () => {
  const [one, other] = [await instance.tenant(), await instance.tenant({ timezone: 'Asia/Tokyo' })];
  const page = await openConsole(instance, `/keys?tenant=${one.name}`, { key: instance.connection.adminKey });
  await page.getByRole('combobox', { name: 'Tenant' }).selectOption(other.name);
  await sees(page, 'GMT+9');
  expect(page.url()).toBe(`${instance.url}/keys?tenant=${other.name}`);
  const dialog = page.getByRole('dialog');
  await press(page, 'New key');
  await dialog.getByLabel('Name').fill('reports');
  await dialog.getByLabel('Scope').selectOption('read');
  await press(dialog, 'Create');
  const api = apiOf(instance.url, await page.getByText(/^mp_/).textContent());
  expect((await api.get('/v1/tenant')).body.id).toBe(other.id);
  await press(page, 'Done');
  await checkLooks(page, 'keys');

  await press(rowOf(page, 'reports'), 'Revoke');
  await press(dialog, 'Revoke');
  await sees(rowOf(page, 'reports'), 'Revoked');
  expect((await api.get('/v1/tenant')).status).toBe(401);
});

test("an address leads a manager to neither another tenant nor the operator's views", async () => {
  const [own, other] = [await instance.tenant(), await instance.tenant()];
  await own.api.post('/v1/keys', { name: 'ours' });
  await other.api.post('/v1/keys', { name: 'theirs' });
  const page = await openConsole(instance, `/keys?tenant=${other.name}`, { key: own.key });
  await rowOf(page, 'ours').waitFor();
  expect(await rowOf(page, 'theirs').count()).toBe(0);
  await page.goto('/groups');
  await sees(page, 'There is nothing for you at this address');

  await follow(page, 'API reference');
  await follow(page.getByRole('navigation', { name: 'Parts of the API' }), 'locations');
  await page.locator('summary', { hasText: /^POST\/v1\/locations(?!\/)/ }).click();
  await sees(page.getByRole('table', { name: 'Body' }), 'heading');
  await checkLooks(page, 'reference');
});
