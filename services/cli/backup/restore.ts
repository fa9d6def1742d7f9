import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { ConflictError, Survey, type Transplant } from '../../../sdk/index.ts';
import type { Platform } from '../../base/job.ts';
import { optionalSettings, readSettings } from '../../base/settings.ts';
import { instancePath, writePrivate } from '../data-folder.ts';
import { type CommonOptions, print } from '../output.ts';
import { stopSignal } from '../serve.ts';
import { readArchive } from './archive.ts';
import { Contents, type Head, type Manifest, stretchOf } from './contents.ts';
import { whileRestoring } from './marks.ts';
import { loadDocuments, usedCollection } from './mongodb.ts';
import { registerUnderSameIds } from './schemas.ts';
import { onStores } from './stores.ts';

export interface RestoreOptions extends CommonOptions {
  check?: boolean;
}

// MongoDB works on one request with one core, and each waits for the journal.
const PARTS_AT_ONCE = 3;

const overData = (finding: string): Error =>
  new Error(
    `${finding} A restore never writes over data: name a new folder with --data, or stores on which Milepost has not started.`,
  );

export async function restore(file: string, options: RestoreOptions): Promise<void> {
  const { manifest, contents, survey } = await examine(file);
  const summary = `the backup of ${manifest.takenAt.toISOString()}: ${String(contents)}.`;
  if (options.check) return print(options, contents, () => `${file} is whole. It is ${summary}`);

  const signal = stopSignal();
  const { instance } = manifest;
  const target = chooseTarget(manifest, options);
  const secrets = { MILEPOST_ADMIN_KEY: instance.adminKey, MILEPOST_SECRET: instance.secret };

  await onStores({ ...process.env, ...secrets }, target && { ...target, signal }, async (platform) => {
    const { db, client, settings } = platform;
    const used = await usedCollection(db);
    if (used) throw overData(`The collection ${db.databaseName}.${used} has documents.`);
    const kafka = (await client.admin()).transplant(manifest, survey);
    await kafka.refuseUsedCluster().catch((error: unknown) => {
      throw error instanceof ConflictError ? overData(error.message) : error;
    });
    if (settings.SCHEMA_REGISTRY_URL) await registerUnderSameIds(client, contents.schemas);
    await kafka.makeTopics();
    await whileRestoring(db, async () => {
      await load(file, platform, kafka, signal);
      if (target) await writePrivate(instancePath(target.dataDir), instance);
    });
  });
  const start = target ? `up${instance.demo ? ' --demo' : ''} --data ${target.dataDir}` : 'run api workers';
  print(
    options,
    { dataDir: target?.dataDir, ...contents },
    () => `Restored ${summary}\nStart it with "milepost ${start}".`,
  );
}

/** Reads the whole file before anything is written. */
async function examine(file: string): Promise<{ manifest: Manifest; contents: Contents; survey: Survey }> {
  // The checksum comes last, and no part may be believed before it has matched.
  let manifest: Manifest | undefined;
  for await (const { head } of readArchive<Head>(file)) if (head.kind === 'manifest') manifest = head;
  if (!manifest) throw new Error(`${file} holds nothing; take another backup.`);

  const [contents, survey] = [new Contents(), new Survey()];
  for await (const { head, body } of readArchive<Head>(file)) {
    contents.add(head);
    if (head.kind === 'records') survey.add(stretchOf({ head, body }));
  }
  return { manifest, contents, survey };
}

/** The data folder and the stores to run in it, as `up` would choose them; nothing where none is needed. */
function chooseTarget(
  { instance, prefix, builtInRegistry }: Manifest,
  { data }: RestoreOptions,
): { dataDir: string; kafka: boolean; mongodb: boolean } | undefined {
  const given = readSettings(optionalSettings, process.env);
  const [kafka, mongodb] = [!given.KAFKA_BROKERS, !given.MONGODB_URI];
  if (given.KAFKA_PREFIX !== prefix)
    throw new Error(`The backup was made with KAFKA_PREFIX=${prefix}; set that.`);
  if (!builtInRegistry && !given.SCHEMA_REGISTRY_URL)
    throw new Error("The backup's schema ids come from an outside registry; set SCHEMA_REGISTRY_URL.");
  if (instance.demo && (!kafka || !mongodb || given.SCHEMA_REGISTRY_URL))
    throw new Error('The backup is of a demo, which never goes into real stores; unset their settings.');

  const needsFolder = data !== undefined || kafka || mongodb;
  if ((given.MILEPOST_SECRET ?? (needsFolder && instance.secret)) !== instance.secret)
    throw new Error(
      'MILEPOST_SECRET must be the one that the backup was made with. If that is lost, unset it and add --data DIR, to have it written to DIR/instance.json.',
    );
  if (!needsFolder) return undefined;
  const dataDir = resolve(data ?? (instance.demo ? '.milepost-demo' : '.milepost'));
  if (existsSync(instancePath(dataDir))) throw overData(`${dataDir} holds an instance.`);
  return { dataDir, kafka, mongodb };
}

async function load(file: string, { db }: Platform, kafka: Transplant, signal: AbortSignal): Promise<void> {
  /** Collections and records keep the file's order; documents need none. */
  async function* documents(): AsyncGenerator<[collection: string, body: Buffer]> {
    for await (const { head, body } of readArchive<Head>(file)) {
      signal.throwIfAborted();
      if (head.kind === 'documents') yield [head.name, body];
      else if (head.kind === 'records') await kafka.write(stretchOf({ head, body }));
      else if (head.kind === 'collection') {
        const { name, options, indexes } = head;
        if (!(await db.listCollections({ name }).hasNext())) await db.createCollection(name, options);
        // Before the documents: an index over existing ones waits for every member, also one that is down.
        if (indexes.length > 0)
          await db.command({ createIndexes: name, indexes, writeConcern: { w: 'majority' } });
      }
    }
  }
  await Readable.from(documents()).forEach(
    ([name, body]: [string, Buffer]) => loadDocuments(db, name, body),
    {
      concurrency: PARTS_AT_ONCE,
    },
  );
  await kafka.placeGroups();
}
