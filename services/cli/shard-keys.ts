import type { Db } from 'mongodb';
import { explainMongoOutage, isMongoOutage } from '../base/mongo.ts';

type ShardKey = Record<string, 1>;

const BY_ID: ShardKey = { _id: 1 };
const BY_TENANT: ShardKey = { tenant: 1, _id: 1 };

/**
 * The collections that grow with events. An id is unique only within a shard, and replays rely on a second
 * insert being refused: so a key is the id itself, or the id after the tenant that it is derived from.
 */
export const SHARD_KEYS: Record<string, ShardKey> = {
  history: BY_ID,
  trucks: BY_ID,
  backend_slots: BY_ID,
  backend_trucks: BY_ID,
  trackers: BY_ID,
  fixes: BY_ID,
  fleetEvents: BY_TENANT,
  leads: BY_TENANT,
  ads: BY_ID,
  ad_readings: BY_ID,
  ad_views: BY_ID,
  ad_leads: BY_ID,
  recipients: BY_ID,
  inbox: BY_ID,
  outcomes: BY_ID,
  webhookEvents: BY_ID,
  webhookAttempts: BY_ID,
};

export async function unshardedIn(db: Db): Promise<string[]> {
  const names = Object.keys(SHARD_KEYS);
  const stats = await Promise.all(names.map((name) => db.command({ collStats: name })));
  return names.filter((_name, index) => !stats[index]!.sharded);
}

/** Doing it again is harmless. */
export async function shardAll(db: Db): Promise<{ collection: string; key: ShardKey }[]> {
  try {
    if ((await db.command({ hello: 1 })).msg !== 'isdbgrid')
      throw new Error('This MongoDB is not sharded; MONGODB_URI must name a mongos.');
    // Sharding would create them without their compression and clustering.
    if (!(await db.listCollections({ name: 'history' }).hasNext()))
      throw new Error(`${db.databaseName} has no collections yet; start Milepost once first.`);

    for (const [name, key] of Object.entries(SHARD_KEYS)) {
      if (key !== BY_ID) await db.collection(name).createIndex(key);
      await db.admin().command({ shardCollection: `${db.databaseName}.${name}`, key });
    }
  } catch (error) {
    if (!isMongoOutage(error)) throw error;
    const { problem } = explainMongoOutage(error);
    throw new Error(`${problem} Sharding takes the roles readWrite and clusterManager.`, { cause: error });
  }
  return Object.entries(SHARD_KEYS).map(([collection, key]) => ({ collection, key }));
}
