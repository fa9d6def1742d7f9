import PostalMime from 'postal-mime';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createHttpProducer, topics } from '../../../sdk/http/index.ts';
import { startProviderStandIns } from '../../../services/demo/stand-ins/providers.ts';
import { CHANNELS, courierTenant, inMs, quietFor } from '../../support/courier.js';
import { startInstance } from '../../support/instance.js';

const SMS_RATE = 40;
let instance, standIns, smtp, env;
const tenantOf = (...args) => courierTenant(instance, ...args);

beforeAll(async () => {
  standIns = await startProviderStandIns();
  ({ smtp } = standIns);
  env = { ...standIns.env, SMS_RATE: String(SMS_RATE) };
  instance = await startInstance({ env });
});
afterAll(async () => {
  await instance?.remove();
  await standIns.close();
});

test('a broadcast goes by every channel, with SMS narrowed to a tag', async () => {
  const tenant = await tenantOf(60, (index) => ({ tags: index < 2 ? ['chosen'] : [] }));
  const fields = { channels: CHANNELS, only: { sms: 'chosen' } };
  expect((await tenant.api.post('/v1/messages/preview', tenant.draft(fields))).body).toMatchObject({
    size: 60,
    channels: { email: 60, sms: 2 },
    sample: { text: 'Hello Person 0' },
  });
  const all = { sent: 60 };
  expect(await tenant.deliver(fields)).toMatchObject({ inbox: all, email: all, push: all, sms: { sent: 2 } });
  expect(tenant.mailIn(smtp)).toHaveLength(60);

  const inbox = '/v1/recipients/p1/inbox';
  expect(await tenant.api.all(inbox)).toMatchObject([{ text: 'Hello Person 1' }]);
  expect((await tenant.api.get(`${inbox}/unread`)).body).toEqual({ unread: 1 });
  expect((await tenant.api.post(`${inbox}/read`, {})).body).toEqual({ unread: 0 });
});

test('the commands and the SDK send, also as a test and to the longest id', async () => {
  const longId = 'x'.repeat(254);
  const tenant = await tenantOf(2, (index) => index && { id: longId });
  const run = (...args) => instance.json('messages', ...args, '--tenant', tenant.name);
  const { id } = await run('send', '--all', '--subject', 'Gate', '--text', 'Hi', '--test', 'p0');
  await tenant.done(id);
  expect(await run('show', id)).toMatchObject({ subject: '[Test] Gate', channels: { email: { sent: 1 } } });

  const producer = createHttpProducer({ url: instance.url, key: tenant.key });
  await producer.send(topics.messages, tenant.draft({ id: 'own', to: { ids: [longId] } }));
  await producer.close();
  expect(await tenant.done('own')).toMatchObject({ email: { sent: 1 } });
  expect(await run('list')).toHaveLength(2);
});

test('a bad message is refused when it is posted', async () => {
  const { api, draft } = await tenantOf(1);
  for (const [fields, words] of [
    [{ channels: ['fax'] }, 'must be one of'],
    [{ text: '{% if %}' }, 'text:'],
    [{ text: 'x'.repeat(100_001) }, 'text'],
    [{ to: {} }, 'exactly one'],
    [{ to: { tag: 'nobody' } }, 'nobody'],
    [{ expiresAt: inMs(-1000) }, 'in the past'],
  ]) {
    const { status, body } = await api.post('/v1/messages', draft(fields));
    expect([status, body.detail]).toEqual([422, expect.stringContaining(words)]);
  }
});

test('a message waits for its send time, unless it is cancelled', async () => {
  const tenant = await tenantOf(1);
  const cancelled = await tenant.send({ sendAt: inMs(3_600_000) });
  expect(await tenant.status(cancelled)).toMatchObject({ state: 'scheduled' });
  await tenant.api.post(`/v1/messages/${cancelled}/cancel`);
  const sendAt = inMs(1500);
  const id = await tenant.send({ sendAt });
  await tenant.done(id);
  const [{ at }] = await tenant.api.all(`/v1/messages/${id}/outcomes`);
  expect(Date.parse(at)).toBeGreaterThanOrEqual(Date.parse(sendAt));
  expect(tenant.mailIn(smtp)).toHaveLength(1);
});

test('quiet hours hold email until it expires or is cancelled, but not if it is urgent', async () => {
  const tenant = await tenantOf(1, () => ({ timezone: 'UTC' }));
  await tenant.api.patch('/v1/courier', { quietHours: quietFor(3_600_000) });
  const held = await tenant.send({ channels: ['inbox', 'email'] });
  await expect.poll(() => tenant.answers(held)).toEqual(['stored']);
  await tenant.api.post(`/v1/messages/${held}/cancel`);
  await expect.poll(() => tenant.answers(held)).toContain('the message was cancelled');
  const expiring = await tenant.send({ expiresAt: inMs(2000) });
  await expect.poll(() => tenant.answers(expiring)).toEqual(['the message expired']);
  expect(await tenant.deliver({ urgent: true })).toMatchObject({ email: { sent: 1 } });
  expect(tenant.mailIn(smtp)).toHaveLength(1);
});

test('unsubscribing takes a POST, and stops only broadcasts', async () => {
  const tenant = await tenantOf(1);
  await tenant.deliver();
  const { headers } = await PostalMime.parse(tenant.mailIn(smtp)[0].raw);
  const [, link] = /<(.+)>/.exec(headers.find(({ key }) => key === 'list-unsubscribe').value);
  expect(link.startsWith(instance.url)).toBe(true);
  expect((await fetch(link)).status).toBe(200);
  expect(await tenant.deliver()).toMatchObject({ email: { sent: 1 } });
  await fetch(link, { method: 'POST', body: new URLSearchParams({ 'List-Unsubscribe': 'One-Click' }) });
  expect(await tenant.deliver()).toMatchObject({ email: { skipped: 1 } });
  expect(await tenant.deliver({ to: { ids: ['p0'] } })).toMatchObject({ email: { sent: 1 } });
});

test('a bounce fails one recipient and is suppressed, and a resend reaches only them', async () => {
  const tenant = await tenantOf(3);
  const { email } = tenant.people[0];
  smtp.refusals.set(email, '550 5.1.1 No such user');
  const id = await tenant.send();
  expect(await tenant.done(id)).toMatchObject({ email: { sent: 2, failed: 1 } });
  smtp.refusals.delete(email);
  expect(await tenant.deliver({ to: { ids: ['p0'] } })).toMatchObject({ email: { skipped: 1 } });
  await tenant.api.delete(`/v1/suppressions/${email}`);
  await instance.json('messages', 'resend', id, '--tenant', tenant.name);
  expect(await tenant.done(id)).toMatchObject({ email: { sent: 3, failed: 0 } });
  expect(tenant.mailIn(smtp)).toHaveLength(3);
});

// Before any outage, since the second provider has a rate of its own.
test('a rate limit holds across two processes', async () => {
  const second = await instance.run(['sms'], env);
  onTestFinished(() => second.stop());
  const tenant = await tenantOf(3 * SMS_RATE);
  const start = Date.now();
  expect(await tenant.deliver({ channels: ['sms'] })).toMatchObject({ sms: { sent: 3 * SMS_RATE } });
  expect(Date.now() - start).toBeGreaterThan(2900);
});

test('with providers down, SMS fails over, push finishes, and email follows when it is back', async () => {
  const tenant = await tenantOf(5);
  smtp.steer.down = standIns.twilio.steer.down = true;
  const id = await tenant.send({ channels: CHANNELS });
  await expect
    .poll(async () => (await tenant.status(id)).channels)
    .toMatchObject({ inbox: { sent: 5 }, push: { sent: 5 }, sms: { sent: 5 }, email: { pending: 5 } });
  expect(standIns.gateway.received.count).toBe(5);
  smtp.steer.down = standIns.twilio.steer.down = false;
  expect(await tenant.done(id)).toMatchObject({ email: { sent: 5 } });
});

test('a reset of each group sends nothing, also to people added since', async () => {
  const tenant = await tenantOf(2);
  await tenant.deliver({ channels: CHANNELS });
  await tenant.api.put('/v1/recipients', [{ id: 'late', email: 'late@acme.example' }]);
  const counts = () => ['smtp', 'fcm', 'twilio', 'gateway'].map((name) => standIns[name].received.count);
  const before = counts();
  await Promise.all(
    ['message-fanout', ...CHANNELS].map((group) =>
      instance.json('groups', 'reset', group, '--to-earliest', '--execute'),
    ),
  );
  await instance.settled();
  expect(counts()).toEqual(before);
  expect(await tenant.api.all('/v1/recipients/late/inbox')).toEqual([]);
  expect(await tenant.api.all('/v1/recipients/p0/inbox')).toHaveLength(1);
});
