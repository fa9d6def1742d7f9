import { z } from 'zod';
import type { LocalStores } from '../../infra/local-stores.ts';
import { type Environment, readSettings } from '../base/settings.ts';
import { type InstanceFile, instancePath, readConnection, readJson } from './data-folder.ts';
import { kafkaEnvironmentOf } from './kafka-options.ts';

/** What the demo ignores, so that simulated traffic never reaches a real store or provider. */
export const REAL_SETTINGS =
  /^(KAFKA|MONGODB|SCHEMA_REGISTRY|MILEPOST|SMTP|MAIL|SMS|TWILIO|FCM|PUSH|VAPID)_(?!TILE_)/;

/** An empty value counts as none, and hides the caller's. */
const hiding = (names: string[]): Environment => Object.fromEntries(names.map((name) => [name, '']));

/** What to lay over this process's environment, to join the instance in a data folder. */
export async function environmentOf(dataDir: string): Promise<Environment> {
  const connection = await readConnection(dataDir);
  const { secret, demo } = await readJson<InstanceFile>(instancePath(dataDir));
  const ignored = hiding(Object.keys(process.env).filter((name) => demo && REAL_SETTINGS.test(name)));
  const ownUnlessGiven = readSettings(
    { MILEPOST_SECRET: z.string().default(secret), MILEPOST_PUBLIC_URL: z.string().default(connection.url) },
    { ...process.env, ...ignored },
  );
  const builtIn = connection.schemaRegistryUrl.startsWith(`${connection.url}/`);
  const own = {
    ...kafkaEnvironmentOf(connection),
    MONGODB_URI: connection.mongodbUri,
    SCHEMA_REGISTRY_URL: builtIn ? '' : connection.schemaRegistryUrl,
    MILEPOST_ADMIN_KEY: connection.adminKey,
  };
  return { ...ignored, ...hiding(Object.keys(own).map((name) => `${name}_FILE`)), ...own, ...ownUnlessGiven };
}

/** The settings that lead to those stores which a data folder runs itself. */
export const environmentOfStores = ({ kafka, mongodbUri }: LocalStores): Environment => ({
  ...(kafka && {
    KAFKA_BROKERS: kafka.brokers.join(','),
    KAFKA_USERNAME: kafka.username,
    KAFKA_PASSWORD: kafka.password,
  }),
  ...(mongodbUri && { MONGODB_URI: mongodbUri }),
});
