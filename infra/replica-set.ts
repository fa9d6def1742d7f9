import { setTimeout as sleep } from 'node:timers/promises';
import type { Db, MongoClient } from 'mongodb';
import type { Stores } from './data-folder.ts';

export const REPLICA_SET = 'milepost';
export const MONGODB_USERNAME = 'milepost';

const GIVE_UP_AFTER_MS = 300_000;

/**
 * Makes the server at `host` the primary of a one-node replica set that has Milepost's user. Each
 * step looks before it acts, so this also finishes a set-up that was killed halfway.
 */
export async function setUpReplicaSet(
  host: string,
  stores: Pick<Stores, 'mongodbKey' | 'mongodbPassword'>,
  signal: AbortSignal,
): Promise<void> {
  // Only now, so that Kafka's start does not wait for the driver to load.
  const { MongoClient, MongoNetworkError, MongoServerError } = await import('mongodb');
  // The members' own key works before any user exists, so the server is never open to others.
  const client = new MongoClient(`mongodb://${host}`, {
    directConnection: true,
    auth: { username: '__system', password: stores.mongodbKey },
    authSource: 'local',
  });
  try {
    const admin = client.db('admin');
    const deadline = Date.now() + GIVE_UP_AFTER_MS;
    let obstacle = 'it did not become primary';
    while (Date.now() < deadline) {
      try {
        const { isWritablePrimary } = await admin.command({ hello: 1 }, { signal });
        if (isWritablePrimary) return await ensureUser(admin, stores.mongodbPassword);
        await configure(client, host);
      } catch (error) {
        // The server refuses commands while it recovers, and hangs up when its role changes.
        if (!(error instanceof MongoServerError || error instanceof MongoNetworkError)) throw error;
        obstacle = error.message;
      }
      await sleep(25, undefined, { signal });
    }
    throw new Error(obstacle);
  } finally {
    await client.close();
  }
}

async function configure(client: MongoClient, host: string): Promise<void> {
  const admin = client.db('admin');
  const members = [{ _id: 0, host }];
  const stored = await client
    .db('local')
    .collection<{ members: typeof members }>('system.replset')
    .findOne({}, { readPreference: 'nearest' });
  if (!stored) {
    await admin.command({ replSetInitiate: { _id: REPLICA_SET, members } });
  } else if (stored.members[0]?.host !== host) {
    // The port has changed. A node that is not in its own set has no primary to ask, hence the force.
    // It first looks for itself at the old address, for up to 30 s if what listens there stays silent.
    await admin.command({ replSetReconfig: { ...stored, members }, force: true });
  }
}

/** The password is set at every start, so the data folder's record of it is always the right one. */
async function ensureUser(admin: Db, password: string): Promise<void> {
  const exists = await admin.collection('system.users').findOne({ user: MONGODB_USERNAME, db: 'admin' });
  await admin.command({
    [exists ? 'updateUser' : 'createUser']: MONGODB_USERNAME,
    pwd: password,
    roles: ['root'],
    writeConcern: { w: 'majority' },
  });
}
