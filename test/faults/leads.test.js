import PostalMime from 'postal-mime';
import { Webhook } from 'standardwebhooks';
import { Pool } from 'undici';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../infra/ports.ts';
import { startMarketplace } from '../../services/demo/stand-ins/marketplace.ts';
import { startSmtp } from '../../services/demo/stand-ins/smtp.ts';
import { startInstance } from '../support/instance.js';
import { leadsTenant, sign } from '../support/leads.js';
import { startPartner } from '../support/partner.js';
import { range } from '../support/stages.js';

const LEADS = 100_000;
const DEALERS = LEADS / 10;
const ADS = 2 * DEALERS;
const WITH_EMAIL = DEALERS / 100;
const CHOSEN = DEALERS / 10;
const CONNECTIONS = 128;
const GROUPS = [
  'lead-enrich',
  'lead-store',
  'lead-forward',
  'lead-notify',
  'dealer-stats',
  'webhook-send',
  'message-fanout',
  'email',
  'inbox',
  'push',
  'sms',
];
const WORKERS = [GROUPS.slice(0, 5).join('+'), GROUPS.slice(5).join('+')];
const LONG = { timeout: 600_000, interval: 500 };

const leadOf = (n) => ({
  id: n,
  dealer: `d${n % DEALERS}`,
  ad: `a${n % ADS}`,
  email: `buyer-${n}@example.com`,
});
const ofFirstDealers = (count) => range(LEADS).filter((n) => n % DEALERS < count);
const ascending = (numbers) => [...numbers].sort((one, other) => one - other);

let instance, market, smtp, env, workers, tenant;
const partners = {};

async function addPartner(name, fields, answer) {
  const server = await startPartner(answer);
  partners[name] = Object.assign(
    server,
    await tenant.create('/v1/partners', { name, url: server.url, ...fields }),
  );
}

/** The leads that a partner has. A kill may repeat a delivery, but never under another id. */
function leadsAt({ accepted, secret }) {
  const verifier = new Webhook(secret);
  const byId = new Map();
  for (const { headers, body } of accepted) {
    const id = headers['webhook-id'];
    // `verify` would refuse the first ones as too old by now.
    const sentAt = new Date(headers['webhook-timestamp'] * 1000);
    if (byId.size % 100 === 0) expect(headers['webhook-signature']).toBe(verifier.sign(id, sentAt, body));
    byId.set(id, Number(JSON.parse(body).externalId));
  }
  return ascending(byId.values());
}

/** Posts every lead, and every twentieth again, as a marketplace does: until it is acknowledged. */
async function postSpike() {
  const { origin, pathname: path } = new URL(tenant.source.url);
  const pool = new Pool(origin, { connections: CONNECTIONS });
  const queue = range(LEADS)
    .flatMap((n) => (n % 20 === 0 ? [n, n / 2] : [n]))
    .values();
  await Promise.all(
    range(CONNECTIONS).map(async () => {
      for (const n of queue) {
        const body = JSON.stringify(leadOf(n));
        let answer;
        do {
          answer = await pool.request({ method: 'POST', path, body, headers: { 'x-signature': sign(body) } });
          await answer.body.dump();
        } while (answer.statusCode === 503);
        if (answer.statusCode !== 202) throw new Error(`Lead ${n} got ${answer.statusCode}.`);
      }
    }),
  );
  await pool.close();
}

const backlogOf = async ({ id }) => (await tenant.api.get(`/v1/partners/${id}`)).body.backlog;
const atRest = () => expect.poll(() => instance.settled(), LONG).toMatchObject({ waiting: 0 });
const statistics = () => Promise.all(range(50).map((n) => tenant.api.all(`/v1/dealers/d${n}/stats`)));

beforeAll(async () => {
  [market, smtp] = await Promise.all([startMarketplace(), startSmtp()]);
  env = { MILEPOST_ALLOW_HOSTS: '127.0.0.1', SMTP_URL: smtp.url, MAIL_FROM: 'leads@example.com' };
  instance = await startInstance({ env, args: ['--run', 'api'] });
  workers = await instance.run(WORKERS, env);
  tenant = await leadsTenant(instance);
});
afterAll(async () => {
  await workers?.stop();
  await instance?.remove();
  for (const partner of Object.values(partners)) partner.stop();
  await Promise.all([market.close(), smtp.close()]);
});

test('a spike outlives a failing marketplace, a dead partner and killed workers', async () => {
  const { api } = tenant;
  for (const n of range(ADS))
    market.ads.set(`a${n}`, { sellerId: `d${n % DEALERS}`, views: n, title: `Car ${n}`, make: 'Kia' });
  market.trouble.status = (request) => (request % 2001 === 0 ? 429 : request % 20 === 0 ? 500 : undefined);
  // Listed, so that only the leads ask the marketplace for them.
  const listed = range(ADS).map((n) => ({ id: `a${n}`, dealer: `d${n % DEALERS}` }));
  for (const half of [listed.slice(0, DEALERS), listed.slice(DEALERS)]) await api.put('/v1/ads', half);
  await api.put('/v1/marketplace', { ...market.settings, requestsPerSecond: 2000 });
  await api.put(
    '/v1/dealers',
    range(DEALERS).map((n) => ({ id: `d${n}`, email: n < WITH_EMAIL ? `d${n}@example.com` : null })),
  );
  await addPartner('all');
  await addPartner('chosen', { dealers: range(CHOSEN).map((n) => `d${n}`) });
  await addPartner('dead', {}, () => 503);
  const { all, chosen, dead } = partners;

  const posted = postSpike();
  for (const share of [0.1, 0.5]) {
    await expect.poll(() => all.accepted.length, { ...LONG, interval: 10 }).toBeGreaterThan(share * LEADS);
    await workers.stop('SIGKILL');
    expect(all.accepted.length).toBeLessThan(LEADS);
    workers = await instance.run(WORKERS, env);
  }
  await posted;
  await expect.poll(() => backlogOf(dead), { ...LONG, interval: 2000 }).toBeGreaterThanOrEqual(LEADS - 100);
  await expect
    .poll(() => new Set(all.accepted.map(({ headers }) => headers['webhook-id'])).size, LONG)
    .toBe(LEADS);
  expect(leadsAt(all)).toEqual(range(LEADS));

  dead.answer = () => 200;
  await expect.poll(() => dead.accepted.length, LONG).toBeGreaterThanOrEqual(LEADS);
  for (const partner of [all, chosen, dead]) await expect.poll(() => backlogOf(partner), LONG).toBe(0);
  await atRest();
  expect(leadsAt(dead)).toEqual(range(LEADS));
  expect(leadsAt(chosen)).toEqual(ofFirstDealers(CHOSEN));
  expect((await instance.settled()).deadLetters).toBe(0);

  const lacksAd = ({ externalId, adDetails }) => adDetails?.title !== `Car ${externalId % ADS}`;
  let stored;
  await expect.poll(async () => (stored = await api.all('/v1/leads')).filter(lacksAd).length, LONG).toBe(0);
  expect(ascending(stored.map(({ externalId }) => Number(externalId)))).toEqual(range(LEADS));
  for (const ads of await statistics()) expect(ads.map(({ leads }) => leads)).toEqual([5, 5]);

  const mails = await Promise.all(smtp.received.items.map(({ raw }) => PostalMime.parse(raw)));
  expect(new Set(mails.map(({ to, replyTo }) => `${to[0].address} ${replyTo[0].address}`))).toEqual(
    new Set(ofFirstDealers(WITH_EMAIL).map((n) => `d${n % DEALERS}@example.com buyer-${n}@example.com`)),
  );
});

test('a reset of each group changes nothing and sends nothing, also to those added since', async () => {
  const { api } = tenant;
  await addPartner('late');
  await api.put('/v1/dealers', [{ id: `d${WITH_EMAIL}`, email: 'late@example.com' }]);
  await api.patch(`/v1/lead-sources/${tenant.source.id}`, { mapping: { id: 'email' } });
  const [{ id }] = (await api.get('/v1/leads?dealer=d0')).body.items;
  await api.patch(`/v1/leads/${id}`, { status: 'won' });
  // The poll of views goes on, and is no part of a replay.
  await api.delete('/v1/marketplace');
  await atRest();

  const state = async () => ({
    leads: (await api.get('/v1/leads/export')).body.split('\n'),
    trail: await tenant.trail(id),
    statistics: await statistics(),
    requests: Object.values(partners).map(({ requests }) => requests.length),
    mails: smtp.received.count,
  });
  const before = await state();
  for (const group of GROUPS) await instance.json('groups', 'reset', group, '--to-earliest', '--execute');
  await atRest();
  expect(await state()).toEqual(before);
  expect(partners.late.requests).toEqual([]);
  expect((await instance.settled()).deadLetters).toBe(0);
});

test('while MongoDB hangs, a process that has never served a source takes its leads', async () => {
  const { source, post, read } = await leadsTenant(instance);
  const port = String(await freePort());
  const second = await instance.run(['api', '--port', port], env);
  onTestFinished(() => second.stop());
  const elsewhere = { url: Object.assign(new URL(source.url), { port }).href };

  process.kill(instance.pidOf('mongodb'), 'SIGSTOP');
  const answers = await Promise.all([
    post({ id: 1, dealer: 'd1' }),
    post({ id: 2, dealer: 'd1' }, undefined, elsewhere),
    post({ id: 3, dealer: 'd1' }, {}),
  ]).finally(() => process.kill(instance.pidOf('mongodb'), 'SIGCONT'));
  expect(answers.map(({ status }) => status)).toEqual([202, 202, 401]);
  expect(await Promise.all(answers.slice(0, 2).map(({ body }) => read(body.id)))).toMatchObject([
    { externalId: '1' },
    { externalId: '2' },
  ]);
});
