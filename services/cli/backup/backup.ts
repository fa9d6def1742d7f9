import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { isClaimed, type Stores } from '../../../infra/data-folder.ts';
import { type CutTopic, isSideTopic } from '../../../sdk/index.ts';
import { requireSecretInUse } from '../../accounts/secret-in-use.ts';
import type { Platform } from '../../base/job.ts';
import { type InstanceFile, instancePath, readJson } from '../data-folder.ts';
import { environmentOf } from '../environment.ts';
import { runningFromHere } from '../find-instance.ts';
import { createJobs, groupsOf } from '../jobs.ts';
import { type CommonOptions, number, print } from '../output.ts';
import { stopSignal } from '../serve.ts';
import { UsageError } from '../usage.ts';
import { version } from '../version.ts';
import { settingsAreGiven } from '../without-services.ts';
import { type AddPart, writeArchive } from './archive.ts';
import { Contents, type Head, stretchPart } from './contents.ts';
import { refuseHalfRestore } from './marks.ts';
import { dumpDatabase, keepSnapshots, pinSnapshot } from './mongodb.ts';
import { listSchemas } from './schemas.ts';
import { onStores, type OwnStores } from './stores.ts';

export interface BackupOptions extends CommonOptions {
  allEvents?: boolean;
  snapshotMinutes?: number;
}

export async function backup(file: string, options: BackupOptions): Promise<void> {
  if (!options.data && process.env.MILEPOST_URL)
    throw new UsageError('A backup reads the stores, not MILEPOST_URL: give --data, or unset it.');
  const signal = stopSignal();
  const dataDir = settingsAreGiven(options) ? undefined : (options.data ?? (await runningFromHere()));
  const env = { ...process.env, ...(dataDir && (await environmentOf(dataDir))) };
  const kept = dataDir ? await readJson<InstanceFile>(instancePath(dataDir)) : { demo: false };
  const own = dataDir ? await stoppedStores(dataDir, signal) : undefined;
  const contents = new Contents();

  await writeArchive<Head>(file, signal, (add) =>
    onStores(env, own, async (platform) => {
      const { db, settings } = platform;
      await refuseHalfRestore(db);
      await requireSecretInUse(platform);
      const instance = { ...kept, adminKey: settings.MILEPOST_ADMIN_KEY, secret: settings.MILEPOST_SECRET };
      const setBack = await keepSnapshots(db, options.snapshotMinutes);
      const counting: AddPart<Head> = (head, body) => (contents.add(head), add(head, body));
      await copyAll(platform, instance, counting, options).finally(setBack);
    }),
  );
  const { size } = await stat(file);
  print(
    options,
    { file, bytes: size, ...contents },
    () =>
      `Wrote ${file} (${number(size)} bytes): ${String(contents)}.\nIt holds the encryption key; keep it private.`,
  );
}

async function stoppedStores(dataDir: string, signal: AbortSignal): Promise<OwnStores | undefined> {
  if (isClaimed(dataDir)) return undefined;
  const { composeProjects } = await readJson<Partial<Stores>>(join(dataDir, 'stores.json'));
  const has = (store: string): boolean =>
    existsSync(join(dataDir, store)) || Boolean(composeProjects?.[store]);
  return { dataDir, kafka: has('kafka'), mongodb: has('mongodb'), signal };
}

async function copyAll(
  platform: Platform,
  instance: InstanceFile,
  add: AddPart<Head>,
  { allEvents }: BackupOptions,
): Promise<void> {
  const { db, client, settings } = platform;
  const { cutter } = await client.admin();
  const expected = groupsOf(createJobs(platform).jobs);
  async function copy(topics: CutTopic[]): Promise<void> {
    for (const topic of topics)
      for await (const stretch of cutter.copy(topic)) await add(...stretchPart(stretch));
  }

  await db.client.withSession({ snapshot: true }, async (session) => {
    const { topics } = await cutter.whileStill('backup', async () => {
      // MongoDB first: a task writes to Kafka before it notes that, so its work is then in both, never in neither.
      const takenAt = new Date();
      await pinSnapshot(db, session);
      const cut = await cutter.measure(expected, allEvents);
      const registry = { prefix: settings.KAFKA_PREFIX, builtInRegistry: !settings.SCHEMA_REGISTRY_URL };
      await add({ kind: 'manifest', release: version, takenAt, instance, ...registry, ...cut });
      await copy(cut.topics.filter(({ name }) => isSideTopic(name)));
      return cut;
    });
    await dumpDatabase(db, session, add);
    await copy(topics.filter(({ name }) => !isSideTopic(name)));
  });
  await add({ kind: 'schemas', versions: await listSchemas(platform) });
}
