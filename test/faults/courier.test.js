import { afterAll, beforeAll, expect, test } from 'vitest';
import { startProviderStandIns } from '../../services/demo/stand-ins/providers.ts';
import { courierTenant, inMs, quietFor } from '../support/courier.js';
import { startInstance } from '../support/instance.js';

// The push channel's handlers: the most that can be in flight or not yet recorded.
const PUSH_HANDLERS = 1024;
let instance, standIns, smtp, workers;
const startWorkers = async () => {
  workers = await instance.run(['message-fanout', 'inbox', 'email', 'push'], {
    ...standIns.env,
    MAIL_RATE: '20',
  });
};

beforeAll(async () => {
  standIns = await startProviderStandIns();
  ({ smtp } = standIns);
  instance = await startInstance({ env: standIns.env, args: ['--run', 'api'] });
  await startWorkers();
});
afterAll(async () => {
  await workers?.stop();
  await instance?.remove();
  await standIns.close();
});

test('SIGKILL misses nobody in a broadcast, and keeps send times, cancelling and quiet hours', async () => {
  const [timed, quiet] = await Promise.all(
    [1, 2].map(() => courierTenant(instance, 1, () => ({ timezone: 'UTC' }))),
  );
  const crowd = await courierTenant(instance, 10_000);
  const loudAt = Math.ceil((Date.now() + 15_000) / 60_000) * 60_000;
  await quiet.api.patch('/v1/courier', { quietHours: quietFor(loudAt + 1000 - Date.now()) });
  const held = await quiet.send();
  const sendAt = inMs(20_000);
  const [later, cancelled] = [await timed.send({ sendAt }), await timed.send({ sendAt })];
  await timed.api.post(`/v1/messages/${cancelled}/cancel`);

  const { received } = standIns.fcm;
  const id = await crowd.send({ channels: ['inbox', 'push'] });
  await expect.poll(() => received.count, { interval: 5 }).toBeGreaterThan(1500);
  await workers.stop('SIGKILL');
  expect(received.count).toBeLessThan(10_000);
  await startWorkers();

  expect(await crowd.done(id, 200_000)).toMatchObject({ inbox: { sent: 10_000 }, push: { sent: 10_000 } });
  expect(new Set(received.items.map(({ token }) => token)).size).toBe(10_000);
  expect(received.count).toBeLessThanOrEqual(10_000 + PUSH_HANDLERS);
  for (const [tenant, message, notBefore] of [
    [timed, later, Date.parse(sendAt)],
    [quiet, held, loudAt],
  ]) {
    await tenant.done(message, 120_000);
    const [{ at }] = await tenant.api.all(`/v1/messages/${message}/outcomes`);
    expect(Date.parse(at)).toBeGreaterThanOrEqual(notBefore);
    expect(tenant.mailIn(smtp)).toHaveLength(1);
  }
});

test('single messages pass 200,000 rate-limited emails within five seconds', async () => {
  const big = await courierTenant(instance, 200_000, () => ({ phone: undefined, push: undefined }));
  const other = await courierTenant(instance, 1);
  const id = await big.send();
  await expect
    .poll(async () => (await big.status(id)).totals, { interval: 1000, timeout: 200_000 })
    .toEqual({ email: 200_000 });

  const start = Date.now();
  const singles = await Promise.all([big, other].map(({ deliver }) => deliver({ to: { ids: ['p0'] } })));
  expect(Date.now() - start).toBeLessThan(5000);
  expect(singles).toMatchObject([{ email: { sent: 1 } }, { email: { sent: 1 } }]);
  expect((await big.status(id)).channels.email.pending).toBeGreaterThan(190_000);
});
