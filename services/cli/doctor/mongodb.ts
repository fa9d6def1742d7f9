import type { Db } from 'mongodb';
import { formatsOf } from '../../base/formats.ts';
import { explainMongoOutage } from '../../base/mongo.ts';
import { unshardedIn } from '../shard-keys.ts';
import {
  examine,
  failed,
  type Finding,
  judgeClock,
  judgeDisk,
  ok,
  some,
  type Verdict,
  warning,
} from './finding.ts';

interface Privilege {
  resource: { db?: string; collection?: string; anyResource?: boolean };
  actions: string[];
}

interface Sizes {
  fsUsedSize: number;
  fsTotalSize: number;
  /** From a router: each shard's own. */
  raw?: Record<string, Sizes>;
}

const ACTIONS = ['find', 'insert', 'update', 'remove', 'createCollection', 'createIndex'];

function unavailable(_words: string, error: unknown): Verdict {
  const { problem, remedy } = explainMongoOutage(error);
  return failed(problem, remedy);
}

export async function checkMongodb(db: Db): Promise<Finding[]> {
  const hello = (): Promise<{ msg?: string; setName?: string; hosts?: string[]; localTime?: Date }> =>
    db.command({ hello: 1 });
  let routed = false;
  const connection = await examine(
    'connections',
    'mongodb',
    async () => {
      const { msg, setName, hosts } = await hello();
      routed = msg === 'isdbgrid';
      if (routed) return ok('A sharded cluster.');
      if (setName) return ok(`Replica set ${setName}: ${hosts?.join(', ')}.`);
      return warning('A server without a replica set, so no write is tried again.', 'Make it a replica set.');
    },
    unavailable,
  );
  if (connection[0]!.state === 'failed') return connection;

  const findings = await Promise.all([
    examine('rights', 'mongodb', () => judgeRights(db), unavailable),
    examine('clocks', 'mongodb', () => judgeClock(async () => Number((await hello()).localTime))),
    examine('disk', 'mongodb', () => judgeDisks(db)),
    routed ? examine('shards', 'mongodb', () => judgeShards(db), unavailable) : [],
  ]);
  return [...connection, ...findings.flat()];
}

async function judgeRights(db: Db): Promise<Verdict> {
  // This fails without a login where one is needed, and where a shard that all depend on is down.
  await formatsOf(db).findOne();
  const { authInfo } = (await db.command({ connectionStatus: 1, showPrivileges: true })) as {
    authInfo: { authenticatedUsers: unknown[]; authenticatedUserPrivileges: Privilege[] };
  };
  if (authInfo.authenticatedUsers.length === 0)
    return warning(
      'MongoDB asks for no login.',
      'Turn on security.authorization, and name a user in MONGODB_URI.',
    );

  const granted = authInfo.authenticatedUserPrivileges
    .filter(
      ({ resource }) =>
        resource.anyResource ?? (resource.collection === '' && ['', db.databaseName].includes(resource.db!)),
    )
    .flatMap(({ actions }) => actions);
  const lacking = granted.includes('anyAction') ? [] : ACTIONS.filter((action) => !granted.includes(action));
  return lacking.length === 0
    ? ok(`May read and write ${db.databaseName}.`)
    : failed(`No ${lacking.join(', ')} on ${db.databaseName}.`, 'Give the user the role readWrite on it.');
}

async function judgeDisks(db: Db): Promise<Verdict[]> {
  const sizes = (await db.command({ dbStats: 1 })) as Sizes;
  const known = Object.entries(sizes.raw ?? { 'The primary': sizes }).filter(
    ([, each]) => each.fsTotalSize > 0,
  );
  if (known.length === 0) throw new Error('MongoDB tells it once the database exists.');
  return known.map(([name, { fsTotalSize, fsUsedSize }]) =>
    judgeDisk({ name, totalBytes: fsTotalSize, freeBytes: fsTotalSize - fsUsedSize }),
  );
}

async function judgeShards(db: Db): Promise<Verdict> {
  const unsharded = await unshardedIn(db);
  return unsharded.length === 0
    ? ok('The large collections are sharded.')
    : warning(`On one shard only: ${some(unsharded)}.`, 'Run "milepost shard".');
}
