import { expect, test } from 'vitest';
import { letterTo, openProviders, ownStandIns } from '../../../support/providers.js';

const phone = '+15005550010';

async function open(changeEnv = () => ({})) {
  const standIns = await ownStandIns();
  const { sms, reports } = await openProviders({ ...standIns.env, ...changeEnv(standIns) });
  const send = (name, fields, to) =>
    sms.providers.find((each) => each.name === name).send(letterTo({ phone, ...to }, fields));
  return { ...standIns, sms, reports, send };
}

test('Twilio comes first, gets the text and expiry, and reports back', async () => {
  const { send, sms, twilio, reports } = await open();
  expect(sms.providers.map(({ name }) => name)).toEqual(['twilio', 'gateway']);
  const verdict = await send(
    'twilio',
    { text: 'a&b=ü +1', expiresAt: Date.now() + 600_000 },
    { _id: 'acme/é/7 ?' },
  );
  const [{ sid, ...got }] = twilio.received.items;
  expect(verdict).toEqual({ kind: 'sent', answer: `201 ${sid}` });
  expect(got).toMatchObject({ to: phone, text: 'a&b=ü +1', validityS: expect.closeTo(590, -2) });
  await expect
    .poll(() => reports)
    .toEqual([
      { tenant: 'acme', message: 'msg_1', recipient: 'é/7 ?', delivered: true, answer: `delivered ${sid}` },
    ]);

  twilio.undeliverable.add(phone);
  await send('twilio');
  await expect
    .poll(() => reports[1])
    .toMatchObject({ delivered: false, answer: expect.stringContaining('30003') });
});

test('a report without the right signature is refused', async () => {
  const { send, twilio, reports } = await open();
  await send('twilio');
  await expect.poll(() => reports).toHaveLength(1);
  for (const headers of [{}, { 'x-twilio-signature': 'AAAA' }]) {
    const request = { method: 'POST', headers, body: 'MessageStatus=failed' };
    expect((await fetch(twilio.received.items[0].callback, request)).status).toBe(403);
  }
  expect(reports).toHaveLength(1);
});

test('an SMS still goes where Twilio cannot reach the callback', async () => {
  const { send, twilio } = await open();
  twilio.callbacks.refused = true;
  expect(await Promise.all([send('twilio'), send('twilio')])).toMatchObject([
    { kind: 'sent' },
    { kind: 'sent' },
  ]);
  expect(twilio.received.items.map(({ callback }) => callback)).toEqual([undefined, undefined]);
});

test('a bad number bounces, and STOP or a long text only fails', async () => {
  const { send, twilio } = await open();
  const failed = (code) => ({ kind: 'refused', answer: expect.stringContaining(code) });
  expect(await send('twilio', { text: 'x'.repeat(1601) })).toEqual(failed('21617'));
  twilio.refusals.set(phone, 21610);
  expect(await send('twilio')).toEqual(failed('21610'));
  twilio.refusals.set(phone, 21211);
  expect(await send('twilio')).toEqual({ ...failed('21211'), bounced: true });
});

test('a sender that cannot send puts Twilio down, but a short code abroad fails only that SMS', async () => {
  const [byNumber, byShortCode] = [await open(), await open(() => ({ TWILIO_FROM: '54321' }))];
  byShortCode.twilio.account.from = '54321';
  const kindsFor = async (code) => {
    for (const { twilio } of [byNumber, byShortCode]) twilio.refusals.set(phone, code);
    return [(await byNumber.send('twilio')).kind, (await byShortCode.send('twilio')).kind];
  };
  for (const code of [21212, 21601, 21661]) expect(await kindsFor(code)).toEqual(['down', 'down']);
  for (const code of [21606, 21659]) expect(await kindsFor(code)).toEqual(['down', 'refused']);
});

test.each([
  ['twilio', { TWILIO_AUTH_TOKEN: 'wrong' }],
  ['twilio', { TWILIO_FROM: '+15005550001' }],
  ['gateway', { SMS_GATEWAY_TOKEN: 'other' }],
])('%s with %o is down, and its answer names no account', async (name, env) => {
  const { send, twilio } = await open(() => env);
  expect(await send(name)).toEqual({ kind: 'down', answer: expect.not.stringContaining(twilio.account.sid) });
});

test.each(['twilio', 'gateway'])('%s is down when it throttles, fails or is gone', async (name) => {
  const { send, [name]: standIn } = await open();
  standIn.steer.throttled = 7;
  expect(await send(name)).toMatchObject({ kind: 'down', afterMs: 7000 });
  standIn.steer.down = true;
  expect(await send(name)).toMatchObject({ kind: 'down', answer: expect.stringContaining('503') });
  await standIn.close();
  expect(await send(name)).toMatchObject({ kind: 'down' });
});

test("the gateway gets JSON, and its 500 is one letter's while others get through", async () => {
  const { send, gateway } = await open();
  const other = { phone: '+15005550011' };
  gateway.refusals.set(other.phone, 500);
  expect(await send('gateway', {}, other)).toMatchObject({ kind: 'down' });
  expect(await send('gateway', { id: 'one' })).toEqual({ kind: 'sent', answer: '202 queued' });
  expect(await send('gateway', {}, other)).toMatchObject({ kind: 'later' });
  gateway.refusals.set(other.phone, 422);
  expect(await send('gateway', {}, other)).toMatchObject({ kind: 'refused' });
  expect(gateway.received.items).toEqual([{ id: 'one', to: phone, text: 'Use the north gate.' }]);
});

test("the second gateway never gets the first one's token", async () => {
  const { send } = await open(({ gateway }) => ({ SMS_FALLBACK_GATEWAY_URL: gateway.url }));
  expect(await send('gateway-fallback')).toMatchObject({ kind: 'down', answer: '401 wrong token' });
});
