import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { DataFolder } from './data-folder.ts';
import type { Report } from './keep-running.ts';
import { packageFile } from './package-file.ts';
import { rememberedPort } from './ports.ts';
import { MissingProgramError, passes } from './programs.ts';
import type { Server } from './server.ts';

type Store = 'kafka' | 'mongodb';

const TITLES = { kafka: 'Kafka', mongodb: 'MongoDB' };

/** The second also fails where there is only the client, or where this user may not use the engine. */
const dockerWorks = async (): Promise<boolean> =>
  (await passes('docker', { args: ['compose', 'version'] })) && passes('docker', { args: ['version'] });

/**
 * Finds a store's programs, or gives nothing if it is to run in Docker. A store stays where it
 * first ran, whatever is installed or removed later: in the other place it would start empty.
 */
export async function programsOrDocker<Programs>(
  store: Store,
  folder: DataFolder,
  find: () => Promise<Programs>,
): Promise<Programs | undefined> {
  if (folder.stores.composeProjects[store]) {
    if (await dockerWorks()) return undefined;
    throw new Error(
      `${folder.path} keeps its ${TITLES[store]} data in Docker, which does not answer. Start Docker, and check it with "docker version".`,
    );
  }
  try {
    return await find();
  } catch (error) {
    if (!(error instanceof MissingProgramError) || existsSync(join(folder.path, store))) throw error;
    if (await dockerWorks()) return undefined;
    throw new MissingProgramError(`${error.message} A running Docker with Compose will do as well.`);
  }
}

/** Runs a store from stores.compose.yml until its port answers. Docker restarts it if it dies. */
export async function startContainer(
  store: Store,
  folder: DataFolder,
  report: Report,
  signal: AbortSignal,
): Promise<Server & { port: number }> {
  const { stores } = folder;
  const title = TITLES[store];
  // A project for each store, since the two start at once and would race to make a shared network.
  const project = (stores.composeProjects[store] ??= `milepost-${store}-${randomBytes(4).toString('hex')}`);
  const compose = ['compose', '--file', packageFile('infra/stores.compose.yml'), '--project-name', project];

  async function run(args: string[], cancelSignal?: AbortSignal): Promise<string | undefined> {
    const env = {
      KAFKA_PASSWORD: stores.kafkaPassword,
      KAFKA_PORT: stores.ports.kafka?.toString(),
      MONGODB_KEY: stores.mongodbKey,
      MONGODB_PORT: stores.ports.mongodb?.toString(),
    };
    // Detached, so that a second Ctrl-C does not cut a stop short.
    const options = { env, cancelSignal, all: true, reject: false, detached: true } as const;
    const { failed, all, shortMessage } = await execa('docker', [...compose, ...args], options);
    return failed ? (all || shortMessage)?.split('\n').slice(-8).join('\n') : undefined;
  }
  async function stop(): Promise<void> {
    const failure = await run(['stop']);
    if (failure) report(`Could not stop ${title} (Compose project ${project}). Docker said:\n${failure}`);
  }

  // A killed owner leaves its container running, and on the port.
  await stop();
  const port = await rememberedPort(folder, store, report);
  report(`Starting ${title} in Docker, as Compose project ${project} (the first start fetches its image)`);
  const failure = await run(['up', '--detach', '--wait', '--quiet-pull', store], signal);
  if (!failure) return { port, stop };
  await stop();
  signal.throwIfAborted();
  throw new Error(
    `${title} did not start; see "docker compose --project-name ${project} logs". Docker said:\n${failure}`,
  );
}
