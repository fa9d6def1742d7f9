import { expect, inject, onTestFinished, test } from 'vitest';
import { startWebPush } from '../../services/demo/stand-ins/web-push.ts';
import { checkLooks, follow, openConsole, press, rowOf, sees } from '../support/browser.js';
import { courierTenant } from '../support/courier.js';
import { attach } from '../support/instance.js';
import { startPartner } from '../support/partner.js';

const instance = attach(inject('dataDir'));
const countsOf = (page, channel) =>
  page
    .locator('.channels .card', { has: page.getByRole('heading', { name: channel }) })
    .locator('dd')
    .allTextContents();

test('a manager mends a refused broadcast, sees it done, and sends it again to the missed', async () => {
  const tenant = await courierTenant(instance, 3, (n) => ({ channels: { inbox: n !== 2 } }));
  const page = await openConsole(instance, '/messages', { key: tenant.key, refusals: [422] });
  await follow(page, 'New message');
  await sees(page, '3 recipients');
  for (const name of ['Email', 'Push']) await page.getByLabel(name, { exact: true }).uncheck();
  const [subject, text] = ['Subject', 'Text'].map((name) => page.getByLabel(name, { exact: true }));
  await subject.fill('<b>Gate</b> closed');
  await text.fill('Hello {{ nome }}');
  await press(page, 'Review and send');
  await expect.poll(() => text.getAttribute('aria-invalid')).toBe('true');
  expect([await subject.inputValue(), await text.inputValue()]).toEqual([
    '<b>Gate</b> closed',
    'Hello {{ nome }}',
  ]);

  await text.fill('Hello {{ name }}');
  await sees(page, 'Hello Person 0');
  await press(page, 'Review and send');
  await press(page.getByRole('dialog', { name: 'Send to 3 recipients?' }), 'Send');
  await sees(page, /^done$/);
  await page.getByRole('heading', { name: '<b>Gate</b> closed' }).waitFor();
  expect(await countsOf(page, 'Inbox')).toEqual(['2', '0', '1', '0']);
  await sees(rowOf(page, 'p2'), 'opted out of inbox');
  await checkLooks(page, 'message');

  await follow(page, 'p2');
  await press(page, 'Change');
  await page.getByRole('checkbox', { name: 'Inbox' }).check();
  await press(page, 'Save');
  await sees(page, 'Inbox on');
  await page.goBack();
  await press(page, 'Send again to the missed');
  await press(page, 'Send again');
  await expect.poll(() => countsOf(page, 'Inbox')).toEqual(['3', '0', '0', '0']);
});

test("a mail's preview keeps its styles but runs and loads nothing, and a scheduled one is cancelled", async () => {
  const elsewhere = await startPartner();
  onTestFinished(elsewhere.stop);
  const { url } = elsewhere;
  const tenant = await courierTenant({ tenant: () => instance.tenant({ timezone: 'Asia/Tokyo' }) }, 1);
  const page = await openConsole(instance, '/messages/new', {
    key: tenant.key,
    blocked: /^Blocked script execution in .*mail-frame/,
  });
  await page.getByLabel('Subject').fill('Offer');
  await page.getByLabel('Text', { exact: true }).fill('Offer');
  await page.locator('summary', { hasText: 'HTML version' }).click();
  await page.getByLabel('HTML', { exact: true }).fill(`
    <meta http-equiv="refresh" content="0;url=${url}"><link rel="stylesheet" href="${url}">
    <style>@import "${url}"; p { background: url(${url}) }</style><script>top.document.title = 'ran'</script>
    <img name="documentElement" src="${url}" onerror="top.document.title = 'ran'"><iframe src="${url}"></iframe>
    <form action="${url}"><input name="childNodes"><p style="color: rgb(1, 2, 3)"><a href="${url}">For {{ name }}</a></p></form>`);
  const inFrame = (read) => page.locator('iframe').evaluate(read);
  await expect
    .poll(() => inFrame(({ contentDocument }) => contentDocument.querySelector('p')?.textContent))
    .toBe('For Person 0');
  expect(
    await inFrame(({ contentDocument }) => getComputedStyle(contentDocument.querySelector('p')).color),
  ).toBe('rgb(1, 2, 3)');
  expect(
    await inFrame(({ contentDocument }) => new XMLSerializer().serializeToString(contentDocument)),
  ).not.toMatch(/127\.0|title = /);
  const policy = (await fetch(`${instance.url}/mail-frame.html`)).headers.get('content-security-policy');
  expect(policy).toMatch(/^sandbox allow-same-origin; default-src 'none';/);
  expect(await page.title()).toBe('New message · Milepost');

  await page.getByLabel('Send at (Asia/Tokyo)').fill('2099-01-31T09:00');
  await press(page, 'Review and send');
  await press(page, 'Schedule');
  await press(page, 'Cancel the message');
  await press(page.getByRole('dialog'), 'Cancel the message');
  await sees(page, /^cancelled$/);
  expect(await tenant.api.all('/v1/messages')).toMatchObject([{ sendAt: '2099-01-31T00:00:00.000Z' }]);
  expect(elsewhere.requests).toEqual([]);
});

test("a browser that allows push shows a recipient's message, which is in the inbox too", async () => {
  const service = await startWebPush();
  onTestFinished(() => service.close());
  const tenant = await courierTenant(instance, 1, () => ({ id: 'north/7', push: [] }));
  const page = await openConsole(instance, '/recipients', {
    key: tenant.key,
    permissions: ['notifications'],
  });
  // The stand-in takes the place of the browser maker's push service.
  await page.evaluate((subscription) => {
    let held = null;
    PushManager.prototype.subscribe = async () => (held = { ...subscription, toJSON: () => subscription });
    PushManager.prototype.getSubscription = async () => held;
  }, service.subscribe());
  const devTools = await page.context().newCDPSession(page);
  let registrationId;
  devTools.on(
    'ServiceWorker.workerRegistrationUpdated',
    ({ registrations }) => (registrationId ??= registrations[0]?.registrationId),
  );
  await devTools.send('ServiceWorker.enable');

  await follow(page, 'Person 0');
  await press(page, 'Allow push here');
  await sees(page, 'this one');
  await tenant.deliver({ channels: ['inbox', 'push'] });
  const data = JSON.stringify(service.received.items[0].payload);
  await devTools.send('ServiceWorker.deliverPushMessage', { origin: instance.url, registrationId, data });
  const shown = async () => {
    const [registration] = await navigator.serviceWorker.getRegistrations();
    return (await registration.getNotifications()).map(({ title, body }) => [title, body]);
  };
  await expect.poll(() => page.evaluate(shown)).toEqual([['Gate', 'Hello Person 0']]);

  await sees(page, '1 unread');
  await press(page, 'Gate');
  await press(page, 'Mark as read');
  await sees(page, 'Nothing unread');
});
