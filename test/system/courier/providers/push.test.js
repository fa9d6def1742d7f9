import { expect, onTestFinished, test } from 'vitest';
import { startWebPush } from '../../../../services/demo/stand-ins/web-push.ts';
import { letterTo, openProviders, ownDatabase, ownStandIns } from '../../../support/providers.js';

const phone = { fcmToken: 'phone:1' };

async function open(changeEnv = () => ({})) {
  const standIns = await ownStandIns();
  const { push, removed, url } = await openProviders(
    { ...standIns.env, ...changeEnv(standIns) },
    ownDatabase(),
  );
  const send = (subscriptions, fields) => push.providers[0].send(letterTo({ push: subscriptions }, fields));
  return { ...standIns, removed, url, send };
}

test('processes that start together share one key, which is stored sealed', async () => {
  const db = ownDatabase();
  const all = await Promise.all([1, 2, 3].map(() => openProviders({}, db)));
  await Promise.all(all.map((each) => each.prepare()));
  const keys = await Promise.all(all.map(async ({ url }) => (await fetch(`${url}/v1/push-key`)).json()));
  expect(keys).toEqual(Array(3).fill({ publicKey: expect.stringMatching(/^B[\w-]{86}$/) }));
  expect(new Set(keys.map(({ publicKey }) => publicKey)).size).toBe(1);
  expect(await db.collection('pushKeys').find().toArray()).toEqual([
    { _id: 'vapid', sealed: expect.not.stringContaining(keys[0].publicKey) },
  ]);
});

test('every device gets the notice, under one token for each service', async () => {
  const { send, webPush, fcm, url } = await open();
  const fields = { id: 'one', expiresAt: Date.now() + 600_000 };
  const verdicts = await Promise.all(
    Array.from({ length: 100 }, () => send([webPush.subscribe(), phone], fields)),
  );
  expect(new Set(verdicts.map(({ kind }) => kind))).toEqual(new Set(['sent']));
  expect([webPush.received.count, fcm.received.count, fcm.accessTokens.size]).toEqual([100, 100, 1]);
  expect(new Set(webPush.received.items.map(({ vapidToken }) => vapidToken)).size).toBe(1);

  const notification = { title: 'Depot closed', body: 'Use the north gate.' };
  const data = { id: 'one', message: 'msg_1' };
  expect(fcm.received.items[0]).toMatchObject({ token: phone.fcmToken, notification, data });
  expect(webPush.received.items[0]).toMatchObject({
    payload: { ...notification, ...data },
    ttl: expect.closeTo(590, -2),
    vapidKey: (await (await fetch(`${url}/v1/push-key`)).json()).publicKey,
  });
});

test('a long text is cut to fit, between characters', async () => {
  const { send, webPush, fcm } = await open();
  for (const character of ['x', '🚚', '"', '\u0001']) {
    const text = character.repeat(50_000);
    await send([webPush.subscribe(), phone], { subject: text, text });
    expect(webPush.received.items.pop().payload.body.replaceAll(character, '')).toBe('…');
    expect(fcm.received.items.pop().notification.title.replaceAll(character, '')).toBe('…');
  }
});

test('dead subscriptions are removed, and no others', async () => {
  const { send, webPush, fcm, removed } = await open();
  const [gone, forbidden] = [webPush.subscribe(), webPush.subscribe()];
  webPush.refusals.set(gone.endpoint, 410).set(forbidden.endpoint, 403);
  fcm.refusals
    .set('dead', 'UNREGISTERED')
    .set('foreign', 'SENDER_ID_MISMATCH')
    .set('apple', 'THIRD_PARTY_AUTH_ERROR');
  const dead = [gone, { fcmToken: 'dead' }, { fcmToken: 'not a token' }];
  const badKeys = { ...webPush.subscribe(), keys: { ...gone.keys, p256dh: 'A'.repeat(87) } };
  for (const each of [...dead, forbidden, badKeys, { fcmToken: 'foreign' }, { fcmToken: 'apple' }])
    expect(await send([each])).toEqual({ kind: 'refused', answer: expect.any(String) });
  expect(removed).toEqual(dead);
  expect(await send([gone, phone])).toMatchObject({ kind: 'sent' });
});

test('FCM is down when it fails or throttles everyone, and a revoked token is replaced', async () => {
  const { send, fcm } = await open();
  fcm.steer.down = true;
  expect(await send([phone])).toMatchObject({ kind: 'down' });
  fcm.steer.down = false;
  fcm.refusals.set('busy', 'QUOTA_EXCEEDED');
  expect(await send([{ fcmToken: 'busy' }])).toMatchObject({ kind: 'down', afterMs: 60_000 });
  fcm.accessTokens.clear();
  expect(await send([phone])).toMatchObject({ kind: 'down' });
  expect(await send([phone])).toMatchObject({ kind: 'sent' });
  expect(await send([{ fcmToken: 'busy' }])).toMatchObject({ kind: 'later' });
});

test('a wrong FCM address costs nobody a token', async () => {
  const { send, removed } = await open(({ fcm }) => ({ FCM_API_URL: `${fcm.url}/wrong` }));
  expect(await send([phone])).toMatchObject({ kind: 'down', answer: expect.stringContaining('404') });
  expect(removed).toEqual([]);
});

test('without FCM its tokens are skipped, and a private endpoint is refused unless allowed', async () => {
  const { send, webPush } = await open(() => ({ FCM_CREDENTIALS: '', MILEPOST_ALLOW_HOSTS: '' }));
  expect(await send([phone])).toMatchObject({ kind: 'skipped' });
  const refused = { kind: 'refused', answer: expect.stringContaining('private address') };
  expect(await send([phone, webPush.subscribe()])).toEqual(refused);
  expect(webPush.received.count).toBe(0);
});

test('an origin that keeps failing is left alone, and tried again', async () => {
  const { send, webPush } = await open();
  const push = [webPush.subscribe()];
  webPush.steer.throttled = 3;
  for (let tries = 0; tries < 5; tries++)
    expect(await send(push)).toMatchObject({ kind: 'later', afterMs: 3000 });
  await expect
    .poll(() => send(push))
    .toMatchObject({ kind: 'later', answer: expect.stringContaining('keeps failing') });
  webPush.steer.throttled = 0;
  await expect.poll(() => send(push)).toMatchObject({ kind: 'sent' });
});

test('an origin that hangs holds only its share of the slots', async () => {
  const stuck = await startWebPush();
  onTestFinished(() => stuck.close());
  stuck.steer.hanging = true;
  const { send, webPush } = await open(({ env }) => ({
    MILEPOST_ALLOW_HOSTS: `${env.MILEPOST_ALLOW_HOSTS},${new URL(stuck.url).host}`,
  }));
  const verdicts = [];
  const push = [stuck.subscribe()];
  const sends = Array.from({ length: 100 }, async () => verdicts.push(await send(push)));
  await expect.poll(() => verdicts).toHaveLength(100 - 64);
  expect(await send([webPush.subscribe()])).toMatchObject({ kind: 'sent' });
  await stuck.close();
  await Promise.all(sends);
  expect(new Set(verdicts.map(({ kind }) => kind))).toEqual(new Set(['later']));
});
