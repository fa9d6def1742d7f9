import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { startLocalStores } from '../../infra/local-stores.ts';
import { freePort } from '../../infra/ports.ts';
import { createLog } from '../base/log.ts';
import { baseSettings, optionalSettings, readSettings } from '../base/settings.ts';
import { Api } from './api.ts';
import { type Connection, connectionPath, openInstanceFile, writePrivate } from './data-folder.ts';
import { environmentOfStores, REAL_SETTINGS } from './environment.ts';
import { announce } from './find-instance.ts';
import { kafkaOptionsOf } from './kafka-options.ts';
import { readPlan } from './plan.ts';
import { aborted, briefing, DEFAULT_PORT, type ServeOptions, stopSignal, urlOf } from './serve.ts';
import { supervise } from './supervisor.ts';

export interface UpOptions extends ServeOptions {
  demo?: boolean;
  run: string[];
}

/** `milepost up`: the stores and the services on one machine. */
export async function up(options: UpOptions): Promise<void> {
  const { demo = false, host, json } = options;
  const plan = readPlan(options.run);
  const dataDir = resolve(options.data ?? (demo ? '.milepost-demo' : '.milepost'));
  if (demo)
    for (const name of Object.keys(process.env)) if (REAL_SETTINGS.test(name)) delete process.env[name];
  const given = readSettings(optionalSettings, process.env);
  const log = createLog(given.LOG_LEVEL, 'supervisor');
  const stop = stopSignal();
  const supervisor = supervise(plan, log);
  const undo: (() => unknown)[] = [() => supervisor.stop()];

  try {
    const stores = await startLocalStores({
      dataDir,
      kafka: !given.KAFKA_BROKERS,
      mongodb: !given.MONGODB_URI,
      report: (message) => console.error(message),
      signal: stop,
    });
    undo.push(() => stores.stop());
    await rm(connectionPath(dataDir), { force: true });
    const instance = await openInstanceFile(dataDir, demo);
    const scenes = demo ? await (await import('../demo/index.ts')).setUpDemo() : undefined;
    undo.push(() => scenes?.close());

    const port = options.port || (await freePort(options.port === 0 ? undefined : DEFAULT_PORT));
    const url = urlOf(host, port);
    const env = {
      ...process.env,
      ...scenes?.env,
      ...environmentOfStores(stores),
      MILEPOST_ADMIN_KEY: given.MILEPOST_ADMIN_KEY ?? instance.adminKey,
      MILEPOST_SECRET: given.MILEPOST_SECRET ?? instance.secret,
    };
    const settings = readSettings(baseSettings, env);
    // Once they are at work, they stop before the stores do.
    undo.push(() => supervisor.stop());
    await Promise.race([supervisor.begin(briefing(plan, host, port, env)), aborted(stop)]);
    stop.throwIfAborted();

    const connection: Connection = {
      url,
      adminKey: settings.MILEPOST_ADMIN_KEY,
      ...kafkaOptionsOf(settings),
      mongodbUri: settings.MONGODB_URI,
      schemaRegistryUrl: settings.SCHEMA_REGISTRY_URL ?? `${url}/registry`,
    };
    await writePrivate(connectionPath(dataDir), connection);
    undo.push(await announce(dataDir));

    const simulation = scenes
      ? await (await import('./demo.ts')).startDemo(scenes, dataDir, connection, instance, log)
      : undefined;
    undo.push(() => simulation?.stop?.());
    const say = json ? console.error : console.log;
    const link = plan.some(({ parts }) => parts.includes('api'))
      ? await new Api({ url, key: connection.adminKey }).consoleLink()
      : undefined;
    // The link signs in as operator, so it never goes to stderr, where the log is.
    if (json) console.log(JSON.stringify({ url, dataDir, link }));
    say(`Milepost is ready at ${url}${link && !json ? `\n\nOpen the console: ${link}` : ''}`);
    say(simulation?.guide ?? '\nMake a tenant and its key with: milepost tenants create NAME');
    await aborted(stop);
    console.error('Stopping…');
  } catch (error) {
    if (!stop.aborted) throw error;
  } finally {
    for (const step of undo.reverse()) await step();
  }
}
