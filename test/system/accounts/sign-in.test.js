import PostalMime from 'postal-mime';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openMongo } from '../../../services/base/mongo.ts';
import { startSmtp } from '../../../services/demo/stand-ins/smtp.ts';
import { signIn, tokensIn } from '../../support/browser-session.js';
import { apiOf, startInstance, uniqueName } from '../../support/instance.js';
import { launch, MILEPOST } from '../../support/processes.js';

const PUBLIC_URL = 'https://milepost.example';
const APP = 'https://app.example';
// `url` is a process that is reached directly, and `proxied` a second one that is set up behind a proxy.
let smtp, instance, second, url, proxied, mongo, db;

beforeAll(async () => {
  smtp = await startSmtp();
  const env = { SMTP_URL: smtp.url, MAIL_FROM: 'hello@milepost.example', LOG_LEVEL: 'debug' };
  Object.assign(env, { MILEPOST_PUBLIC_URL: PUBLIC_URL });
  instance = await startInstance({ env, args: ['--run', 'api'] });
  second = await launch([MILEPOST, 'run', 'api', '--port', '0', '--data', instance.dataDir], /running.*\n/, {
    env: { ...env, MILEPOST_TRUSTED_PROXIES: '127.0.0.1', MILEPOST_ALLOW_ORIGINS: `${APP}/` },
  });
  ({ url } = instance);
  [proxied] = /http:\S+/.exec(second.output.stdout);
  ({ mongo, db } = openMongo(instance.connection.mongodbUri));
});
afterAll(async () => {
  await Promise.all([mongo?.close(), second?.stop()]);
  await instance?.remove();
  await smtp.close();
});

const newAddress = () => `${uniqueName('person')}@example.com`;
const mailsTo = (email) => smtp.received.items.filter(({ to }) => to[0] === email);
const lastText = async (email) => (await PostalMime.parse(mailsTo(email).at(-1).raw)).text;
const ask = (email, at = url, headers) => apiOf(at).post('/v1/sign-in-links', { email }, headers);
const statusElsewhere = async ({ cookie }, path = '/v1/session') =>
  (await apiOf(proxied).get(path, undefined, { cookie })).status;

async function mailedText(email) {
  const before = mailsTo(email).length;
  await ask(email.toUpperCase());
  await expect.poll(() => mailsTo(email).length).toBe(before + 1);
  return lastText(email);
}

async function invite({ api }, fields) {
  const { body: user } = await api.post('/v1/users', { email: newAddress(), ...fields });
  expect(user.invited).toBe(true);
  const [token] = tokensIn(await lastText(user.email));
  return { ...user, ...(await signIn(url, { token })) };
}

test('the printed link signs in as operator, also at a second click, and is not in the log', async () => {
  const { stdout, stderr } = instance.up.output;
  const [token] = tokensIn(stdout);
  expect(stdout).toContain(`${PUBLIC_URL}/sign-in#token=${token}&go\n`);
  expect(stderr).not.toContain(token);
  const first = await signIn(url, { token });
  expect(first.headers.get('set-cookie')).toMatch(/^__Host-.*; Secure;/);
  expect((await signIn(url, { token })).body.role).toBe('operator');

  const { expiresAt } = await db.collection('signInLinks').findOne({ 'holder.id': 'admin' });
  expect(expiresAt - Date.now()).toBeLessThanOrEqual(600_000);
  await db.collection('signInLinks').updateMany({}, { $set: { expiresAt: new Date() } });
  expect((await signIn(url, { token })).body.detail).toContain('milepost link');
  expect((await signIn(url, { token }, { cookie: first.cookie })).body.role).toBe('operator');
});

test('an address gets one link for each place, which works once and is stored nowhere', async () => {
  const email = newAddress();
  const [one, other] = await Promise.all([instance.tenant(), instance.tenant()]);
  await invite(one, { email, role: 'viewer' });
  await invite({ api: instance.admin }, { email, role: 'operator' });
  await other.api.put('/v1/dealers', [{ id: 'd1', email }, { id: 'd2', email }, { id: 'd3' }]);

  const text = await mailedText(email);
  expect(text).toContain(`As dealer d2 at ${other.name}:\n${PUBLIC_URL}/sign-in#token=`);
  const tokens = tokensIn(text);
  let kept = instance.up.output.stderr;
  for (const each of await db.collections()) kept += JSON.stringify(await each.find().toArray());
  expect(tokens.filter((token) => kept.includes(token))).toEqual([]);
  const { topics } = (await instance.admin.get('/v1/ops/status')).body;
  expect(topics.filter(({ name, records }) => /^(messages|deliveries)/.test(name) && records !== 0)).toEqual(
    [],
  );

  const places = [];
  for (const token of tokens) {
    await fetch(`${url}/sign-in#token=${token}`);
    const tries = await Promise.all([url, proxied].map((at) => signIn(at, { token })));
    expect(tries.map(({ status }) => status).sort()).toEqual([200, 401]);
    const { role, tenant, dealer } = tries.find(({ status }) => status === 200).body;
    places.push([role, tenant?.id, dealer].join());
  }
  expect(places.sort()).toEqual([
    `dealer,${other.id},d1`,
    `dealer,${other.id},d2`,
    'operator,,',
    `viewer,${one.id},`,
  ]);
});

test('the answer tells nothing of an address, and a mailbox gets five links at most', async () => {
  const [{ email }, stranger] = [await invite(await instance.tenant(), { role: 'viewer' }), newAddress()];
  const shown = ({ status, body, headers }) => [status, body, [...headers.keys()]];
  const forStranger = shown(await ask(stranger));
  expect(forStranger[0]).toBe(202);
  smtp.refusals.set(email, '550 5.1.1 No such user');
  expect(shown(await ask(email))).toEqual(forStranger);
  await expect.poll(() => instance.up.output.stderr).toContain('No such user');
  smtp.refusals.clear();

  for (let count = 0; count < 4; count++) await mailedText(email);
  expect(shown(await ask(email, proxied))).toEqual(shown(await ask(stranger, proxied)));
  await invite(await instance.tenant(), { role: 'viewer' });
  expect([mailsTo(email).length, mailsTo(stranger).length]).toEqual([1 + 4, 0]);
});

test('every change of access holds at once in another process', async () => {
  const tenant = await instance.tenant();
  const { api } = tenant;
  const user = await invite(tenant, { role: 'manager' });
  expect(await statusElsewhere(user, '/v1/users')).toBe(200);
  await api.patch(`/v1/users/${user.id}`, { role: 'viewer' });
  expect(await statusElsewhere(user, '/v1/users')).toBe(403);
  const [unused] = tokensIn(await mailedText(user.email));
  await api.delete(`/v1/users/${user.id}`);
  expect(await statusElsewhere(user)).toBe(401);
  expect((await signIn(url, { token: unused })).status).toBe(401);

  const moved = await invite(tenant, { role: 'viewer' });
  const leaving = await invite(tenant, { role: 'viewer' });
  const { id, key } = (await api.post('/v1/keys', {})).body;
  const email = newAddress();
  await api.put('/v1/dealers', [{ id: 'd1', email }]);
  const dealer = await signIn(url, { token: tokensIn(await mailedText(email))[0] });
  for (const [session, end] of [
    [moved, () => api.patch(`/v1/users/${moved.id}`, { email: newAddress() })],
    [leaving, () => leaving.api.delete('/v1/session')],
    [await signIn(url, { key }), () => api.delete(`/v1/keys/${id}`)],
    [dealer, () => api.put('/v1/dealers', [{ id: 'd1', email: newAddress() }])],
  ]) {
    expect(await statusElsewhere(session)).toBe(200);
    await end();
    expect(await statusElsewhere(session)).toBe(401);
  }
});

test("a manager reaches only the tenant's users, and makes no operator", async () => {
  const [{ api }, other] = await Promise.all([instance.tenant(), instance.tenant()]);
  const email = newAddress();
  const { id } = (await api.post('/v1/users', { email, role: 'viewer' })).body;
  expect(await other.api.all('/v1/users')).toEqual([]);
  const answers = [
    await other.api.patch(`/v1/users/${id}`, { role: 'manager' }),
    await other.api.delete(`/v1/users/${id}`),
    await api.post('/v1/users', { email: email.toUpperCase(), role: 'manager' }),
    await api.post('/v1/users', { email, role: 'operator' }),
    await api.patch(`/v1/users/${id}`, { role: 'operator' }),
    await api.patch(`/v1/users/${id}`, { role: 'dealer' }),
    await api.post('/v1/users', { email: 'a@example.com\r\nBcc: b@example.com', role: 'viewer' }),
  ];
  expect(answers.map(({ status, body }) => `${status} ${body.errors?.[0].field ?? ''}`.trim())).toEqual([
    '404',
    '404',
    '409',
    '403',
    '422 role',
    '422 dealer',
    '422 email',
  ]);
  expect(await api.all('/v1/users')).toMatchObject([{ id, email, role: 'viewer' }]);
});

test('allowed origins may call with a key, and never with a cookie', async () => {
  const preflight = (at, origin) =>
    fetch(`${at}/v1/locations`, {
      method: 'OPTIONS',
      headers: {
        origin,
        'access-control-request-method': 'POST',
        'access-control-request-headers': 'authorization',
      },
    }).then(({ headers }) => Object.fromEntries(headers));
  const allowed = await preflight(proxied, APP);
  expect(allowed).toMatchObject({
    'access-control-allow-origin': APP,
    'access-control-allow-headers': 'authorization',
  });
  expect(allowed).not.toHaveProperty('access-control-allow-credentials');
  expect(await preflight(proxied, 'https://other.example')).not.toHaveProperty('access-control-allow-origin');
  expect(await preflight(url, APP)).not.toHaveProperty('access-control-allow-origin');
  const { status, headers } = await apiOf(proxied).get('/v1/trucks', undefined, { origin: APP });
  expect([status, headers.get('access-control-allow-origin')]).toEqual([401, APP]);
});

test('attempts count across processes, by the address that a trusted proxy gives', async () => {
  await db.collection('signInAttempts').deleteMany({});
  const { key } = await instance.tenant();
  const from = (address) => ({ 'x-forwarded-for': address });
  const refusedOf = async (length, attempt) =>
    (await Promise.all(Array.from({ length }, (_none, index) => attempt(index)))).filter(
      ({ status }) => status === 429,
    );

  expect((await signIn(url, { key })).status).toBe(200);
  // The first process trusts no proxy, so there the header changes nothing.
  const refused = await refusedOf(24, (index) =>
    index % 2 ? signIn(proxied, { key: 'wrong' }) : signIn(url, { key: 'wrong' }, from(`192.0.2.${index}`)),
  );
  expect(refused).toHaveLength(4);
  expect(Number(refused[0].headers.get('retry-after'))).toBeGreaterThan(1);
  expect((await signIn(proxied, { key })).status).toBe(429);
  expect((await signIn(proxied, { key }, from('192.0.2.7'))).status).toBe(200);
  expect(await refusedOf(32, () => ask(newAddress(), proxied, from('192.0.2.7')))).toHaveLength(2);

  await db.collection('signInAttempts').updateMany({}, { $set: { endsAt: new Date() } });
  expect((await signIn(url, { key })).status).toBe(200);
});
