import { existsSync } from 'node:fs';
import { mkdir, open, rm } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { programsOrDocker, startContainer } from './containers.ts';
import type { DataFolder } from './data-folder.ts';
import type { Report } from './keep-running.ts';
import { configFile } from './orphans.ts';
import { LOOPBACK, rememberedPort } from './ports.ts';
import { findProgram } from './programs.ts';
import { MONGODB_USERNAME, REPLICA_SET, setUpReplicaSet } from './replica-set.ts';
import { startServer, type Server } from './server.ts';

const DB_PATH = 'mongodb';
const KEY_FILE = 'run/mongodb.key';
/** Present from before the first start until its set-up is done: till then the files hold no data. */
const UNFINISHED = 'mongodb.unfinished';

export const MONGODB_LINES = { readyLine: /"Waiting for connections"/, tellingLine: /"s":"[EF]"|^[^{]/ };

export const findMongod = (report: Report, signal?: AbortSignal): Promise<string> =>
  findProgram('mongod', 'mongodb=8.0', report, {
    title: 'MongoDB 8',
    check: { args: ['--version'], output: /db version v8\./ },
    signal,
  });

export async function startMongodb(
  folder: DataFolder,
  report: Report,
  signal: AbortSignal,
): Promise<Server & { uri: string }> {
  const mongod = await programsOrDocker('mongodb', folder, () => findMongod(report, signal));
  const server = await (mongod
    ? startProcess(mongod, folder, report, signal)
    : startContainer('mongodb', folder, report, signal));
  const host = `${LOOPBACK}:${server.port}`;
  try {
    await setUpReplicaSet(host, folder.stores, signal);
    await removeDurably(join(folder.path, UNFINISHED));
  } catch (error) {
    await server.stop();
    signal.throwIfAborted();
    const log = mongod ? join(folder.path, 'logs', 'mongodb.log') : 'its log in Docker';
    throw new Error(`MongoDB did not start: ${(error as Error).message}. See ${log}.`, { cause: error });
  }
  const login = `${MONGODB_USERNAME}:${folder.stores.mongodbPassword}`;
  return { ...server, uri: `mongodb://${login}@${host}/milepost?authSource=admin&replicaSet=${REPLICA_SET}` };
}

async function startProcess(
  mongod: string,
  folder: DataFolder,
  report: Report,
  signal: AbortSignal,
): Promise<Server & { port: number }> {
  const port = await rememberedPort(folder, 'mongodb', report);
  report('Starting MongoDB');

  const dbPath = join(folder.path, DB_PATH);
  // mongod does not always recover from a kill while it creates its files, so that start is made anew.
  if (existsSync(join(folder.path, UNFINISHED)) || !existsSync(dbPath)) {
    await folder.writeSecret(UNFINISHED, '');
    await rm(dbPath, { recursive: true, force: true });
    await mkdir(dbPath);
  }
  const config = configFile(folder, 'mongodb');
  await folder.writeSecret(KEY_FILE, folder.stores.mongodbKey);
  await folder.writeSecret(config, JSON.stringify(settings(port), null, 2));

  const server = await startServer({
    name: 'MongoDB',
    dir: folder.path,
    command: mongod,
    args: ['--config', config],
    ...MONGODB_LINES,
    report,
    signal,
  });
  return { ...server, port };
}

/** If a power cut brought the marker back, the next start would discard real data. */
async function removeDurably(file: string): Promise<void> {
  await rm(file, { force: true });
  const parent = await open(dirname(file));
  await parent.sync().finally(() => parent.close());
}

function settings(port: number): object {
  // By default MongoDB takes half of the memory, but here it shares the machine.
  const cacheSizeGB = Math.max(0.25, totalmem() / 2 ** 30 / 8);
  return {
    net: { bindIp: LOOPBACK, port, unixDomainSocket: { enabled: false } },
    storage: { dbPath: DB_PATH, wiredTiger: { engineConfig: { cacheSizeGB } } },
    replication: { replSetName: REPLICA_SET, oplogSizeMB: 1024 },
    security: { authorization: 'enabled', keyFile: KEY_FILE },
    systemLog: { quiet: true },
    setParameter: {
      enableLocalhostAuthBypass: false,
      // There is no other member for clients to move to, so SIGTERM need not wait for them.
      shutdownTimeoutMillisForSignaledShutdown: 0,
      diagnosticDataCollectionEnabled: false,
      // For its default of five minutes, MongoDB writes out each version that a live fix replaces.
      minSnapshotHistoryWindowInSeconds: 5,
    },
  };
}
