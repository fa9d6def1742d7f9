import express from 'express';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { createAccounts } from '../../../services/accounts/index.ts';
import { createRouter } from '../../../services/base/http/router.ts';
import { listen } from '../../../services/base/http/server.ts';
import { Secrets } from '../../../services/base/secrets.ts';
import { generalSettings, readSettings } from '../../../services/base/settings.ts';
import { dealersOf, upsertDealers } from '../../../services/leads/dealers/store.ts';
import { createDealers } from '../../../services/leads/dealers/index.ts';
import { signIn, tokensIn } from '../../support/browser-session.js';
import { apiOf } from '../../support/instance.js';
import { ownDatabase } from '../../support/providers.js';

/** The accounts job alone, with its routes served. Mail waits for `mail.held`. */
async function openAccounts(db, adminKey = 'the first admin key') {
  const router = express.Router();
  const server = await listen(router, { host: '127.0.0.1', port: 0 });
  const url = `http://127.0.0.1:${server.port}`;
  const log = pino({ level: 'silent' });
  const settings = { ...readSettings(generalSettings, {}), MILEPOST_ADMIN_KEY: adminKey };
  const mail = { tokens: [] };
  const accounts = createAccounts(
    { db, log, settings, publicUrl: url, secrets: new Secrets('a secret for tests') },
    {
      ...createDealers({ db }),
      async sendMail({ text }) {
        await mail.held;
        mail.tokens.push(...tokensIn(text));
      },
    },
  );
  await accounts.prepare();
  router.use(createRouter(accounts.routes, { log, gate: accounts.gate }));
  onTestFinished(() => server.close());
  const admin = apiOf(url, adminKey);
  const tenant = async (name) => (await admin.post('/v1/tenants', { name })).body.id;
  return { ...accounts, url, admin, mail, tenant };
}

test("erasing a tenant's users leaves nothing of them, and all of the others", async () => {
  const db = ownDatabase();
  const { url, admin, mail, tenant, cutOff } = await openAccounts(db);
  const [erased, kept] = [await tenant('erased'), await tenant('kept')];
  for (const id of [erased, kept]) {
    for (const email of ['a@example.com', 'b@example.com'])
      await admin.post(`/v1/users?tenant=${id}`, { email, role: 'viewer' });
    await signIn(url, { token: mail.tokens.at(-1) });
  }
  await cutOff({ tenant: erased, kind: 'tenant' });
  for (const name of ['users', 'sessions', 'signInLinks']) {
    const left = await db.collection(name).find().toArray();
    expect(new Set(left.map((each) => (each.holder ?? each).tenant))).toEqual(new Set([kept]));
  }
});

test("the answer does not wait for the mail, and a dealer's access ends with the dealer", async () => {
  const db = ownDatabase();
  const { url, mail, tenant, close } = await openAccounts(db);
  const email = 'lot@example.com';
  await upsertDealers(db, await tenant('acme'), [{ id: 'd1', email }]);
  let release;
  mail.held = new Promise((resolve) => (release = resolve));
  expect((await apiOf(url).post('/v1/sign-in-links', { email })).status).toBe(202);
  release();
  await close();

  const { api, body } = await signIn(url, { token: mail.tokens[0] });
  expect(body).toMatchObject({ role: 'dealer', name: email, dealer: 'd1' });
  await dealersOf(db).deleteMany({});
  expect((await api.get('/v1/session')).status).toBe(401);
});

test("a new admin key ends the old one's sessions", async () => {
  const db = ownDatabase();
  const { cookie, status } = await signIn((await openAccounts(db)).url, { key: 'the first admin key' });
  expect(status).toBe(200);
  const { url } = await openAccounts(db, 'the second admin key');
  expect((await apiOf(url).get('/v1/session', undefined, { cookie })).status).toBe(401);
});
