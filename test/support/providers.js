import express from 'express';
import { pino } from 'pino';
import { inject, onTestFinished } from 'vitest';
import { AddressGuard } from '../../services/base/http/address-guard.ts';
import { Outbound } from '../../services/base/http/outbound.ts';
import { createRouter } from '../../services/base/http/router.ts';
import { listen } from '../../services/base/http/server.ts';
import { openMongo } from '../../services/base/mongo.ts';
import { Secrets } from '../../services/base/secrets.ts';
import { createProviders } from '../../services/courier/providers/index.ts';
import { startProviderStandIns } from '../../services/demo/stand-ins/providers.ts';
import { attach, uniqueName } from './instance.js';

export const letterTo = (recipient, fields) => ({
  id: uniqueName('letter').replace('-', '_'),
  tenant: 'acme',
  message: 'msg_1',
  recipient: { _id: 'acme/driver-7', ...recipient },
  subject: 'Depot closed',
  text: 'Use the north gate.',
  sender: {},
  createdAt: Date.now(),
  ...fields,
});

/** Stand-ins that last for this test. */
export async function ownStandIns() {
  const standIns = await startProviderStandIns();
  onTestFinished(() => standIns.close());
  return standIns;
}

/** A database that lasts for this test. */
export function ownDatabase() {
  const { mongo } = openMongo(attach(inject('dataDir')).connection.mongodbUri);
  const db = mongo.db(uniqueName('providers'));
  onTestFinished(() => db.dropDatabase().finally(() => mongo.close()));
  return db;
}

/** The providers for these settings, with their routes served, and what they told their hooks. */
export async function openProviders(env, db) {
  const router = express.Router();
  const server = await listen(router, { host: '127.0.0.1', port: 0 });
  const url = `http://127.0.0.1:${server.port}`;
  const log = pino({ level: 'silent' });
  const outbound = new Outbound(new AddressGuard(env.MILEPOST_ALLOW_HOSTS?.split(',') ?? []));
  const removed = [];
  const reports = [];
  const providers = createProviders(
    { env, db, log, outbound, publicUrl: url, secrets: new Secrets('a secret for tests') },
    {
      removeSubscription: async (_recipient, subscription) => void removed.push(subscription),
      report: async (letter, outcome) => void reports.push({ ...letter, ...outcome }),
    },
  );
  router.use(createRouter(providers.routes, { log }));
  onTestFinished(() => Promise.all([providers.close(), outbound.close(), server.close()]));
  return { ...providers, url, removed, reports };
}
