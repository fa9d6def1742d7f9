import { Registry } from 'prom-client';
import type { Logger } from 'pino';
import { connect } from '../../sdk/index.ts';
import { ErasureWatch } from '../base/erasure-watch.ts';
import { AddressGuard } from '../base/http/address-guard.ts';
import { Outbound } from '../base/http/outbound.ts';
import type { Platform } from '../base/job.ts';
import { createLog } from '../base/log.ts';
import { isMongoOutage, openMongo } from '../base/mongo.ts';
import { Parking } from '../base/parking.ts';
import { Secrets } from '../base/secrets.ts';
import type { Environment, Settings } from '../base/settings.ts';
import { kafkaOptionsOf } from './kafka-options.ts';

// A caller hears of an outage within seconds, and keeps its events.
const SEND_TIMEOUT_MS = 4000;

interface Surroundings {
  env: Environment;
  settings: Settings;
  log: Logger;
  metrics: Registry;
  publicUrl: string;
  /** This process's own built-in registry, used unless the settings name another. */
  builtInRegistry: string;
}

export function openPlatform({
  builtInRegistry,
  ...rest
}: Surroundings): Platform & { close(): Promise<void> } {
  const { settings, log, metrics } = rest;
  const { mongo, db } = openMongo(settings.MONGODB_URI);
  const client = connect({
    ...kafkaOptionsOf(settings),
    schemaRegistryUrl: settings.SCHEMA_REGISTRY_URL ?? builtInRegistry,
    key: settings.SCHEMA_REGISTRY_URL ? undefined : settings.MILEPOST_ADMIN_KEY,
    log,
    metrics,
    isOutage: (error) => isMongoOutage(error) && 'MongoDB',
  });

  const guard = new AddressGuard(settings.MILEPOST_ALLOW_HOSTS);
  const secrets = new Secrets(settings.MILEPOST_SECRET);
  const outbound = new Outbound(guard);

  return {
    ...rest,
    guard,
    outbound,
    parking: new Parking(db, client),
    db,
    client,
    producer: client.producer({ timeoutMs: SEND_TIMEOUT_MS }),
    secrets,
    erasures: new ErasureWatch(db, secrets),
    async close() {
      await client.close();
      await outbound.close();
      await mongo.close();
    },
  };
}

// A command asks neither the API nor the built-in registry: it takes schemas from their topic.
const NOWHERE = 'http://unset.invalid';

/** For a command that goes to the stores itself. */
export async function withPlatform<Result>(
  env: Environment,
  settings: Settings,
  work: (platform: Platform) => Result | Promise<Result>,
): Promise<Result> {
  const log = createLog('silent', 'command');
  const platform = openPlatform({
    env,
    settings,
    log,
    metrics: new Registry(),
    publicUrl: NOWHERE,
    builtInRegistry: NOWHERE,
  });
  try {
    return await work(platform);
  } finally {
    await platform.close();
  }
}
