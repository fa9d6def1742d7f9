import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { claimDataFolder } from './data-folder.ts';
import { startKafka, type KafkaAccess } from './kafka.ts';
import type { Report } from './keep-running.ts';
import { startMongodb } from './mongodb.ts';
import { endOrphans } from './orphans.ts';
import type { Server } from './server.ts';

export interface LocalStoresOptions {
  dataDir: string;
  kafka: boolean;
  mongodb: boolean;
  /** Gets progress while starting, and later any death and restart of a server. */
  report: Report;
  /** Gives up the start. Once that has succeeded, only `stop` ends the servers. */
  signal?: AbortSignal;
}

export interface LocalStores {
  kafka?: KafkaAccess;
  mongodbUri?: string;
  stop(): Promise<void>;
}

const PORT_ATTEMPTS = 3;

/** Claims a data folder and runs its Kafka and MongoDB. If it rejects, nothing is left running. */
export async function startLocalStores(options: LocalStoresOptions): Promise<LocalStores> {
  const { report } = options;
  options.signal?.throwIfAborted();
  const folder = await claimDataFolder(options.dataDir);
  const failure = new AbortController();
  const signal = AbortSignal.any(options.signal ? [options.signal, failure.signal] : [failure.signal]);
  const servers: Server[] = [];

  async function launch<T extends Server>(
    start: (...args: Parameters<typeof startKafka>) => Promise<T>,
  ): Promise<T | undefined> {
    for (let attempt = 1; !signal.aborted; attempt++) {
      try {
        const server = await start(folder, report, signal);
        servers.push(server);
        return server;
      } catch (error) {
        // Another program can take a port between its choice and its use.
        const lostPort = /Address already in use/.test(String(error));
        if (!lostPort || attempt === PORT_ATTEMPTS) failure.abort(error);
      }
    }
  }

  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> =>
    (stopped ??= Promise.all(servers.map((server) => server.stop())).then(() => folder.release()));

  try {
    await endOrphans(folder, report);
    for (const leftover of ['run', 'kafka.pid', 'mongodb.pid']) {
      await rm(join(folder.path, leftover), { recursive: true, force: true });
    }
    await mkdir(join(folder.path, 'run'), { mode: 0o700 });
    const [kafka, mongodb] = await Promise.all([
      options.kafka ? launch(startKafka) : undefined,
      options.mongodb ? launch(startMongodb) : undefined,
    ]);
    signal.throwIfAborted();
    return { kafka: kafka?.access, mongodbUri: mongodb?.uri, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
