import { existsSync } from 'node:fs';
import { newSecret } from '../base/ids.ts';
import type { Job, Platform } from '../base/job.ts';
import { optionalSettings, readSettings } from '../base/settings.ts';
import { connectionPath } from './data-folder.ts';
import { environmentOf } from './environment.ts';
import { runningFromHere } from './find-instance.ts';
import { createJobs } from './jobs.ts';
import type { CommonOptions } from './output.ts';
import { withPlatform } from './platform.ts';

// The jobs can be made without stores. These stand in for those that are not named, and are never contacted.
const NOWHERE = 'unset.invalid:1';
const ADDRESSES = ['KAFKA_BROKERS', 'MONGODB_URI', 'SCHEMA_REGISTRY_URL'] as const;

const isSet = (name: string): boolean => Boolean(process.env[name] || process.env[`${name}_FILE`]);

/** Whether the environment names a store, and nothing names an instance. */
export const settingsAreGiven = ({ data }: CommonOptions): boolean =>
  !data && !isSet('MILEPOST_URL') && (isSet('KAFKA_BROKERS') || isSet('MONGODB_URI'));

async function findDataFolder(options: CommonOptions): Promise<string | undefined> {
  if (options.data || isSet('MILEPOST_URL') || settingsAreGiven(options)) return options.data;
  return runningFromHere().catch(() => (existsSync(connectionPath('.milepost')) ? '.milepost' : undefined));
}

/** For commands that go to the stores themselves, with a data folder's settings or the environment's. */
export async function withoutServices<Result>(
  options: CommonOptions,
  work: (parts: { platform: Platform; jobs: Job[]; absent: string[] }) => Result | Promise<Result>,
): Promise<Result> {
  const folder = await findDataFolder(options);
  const env = { ...process.env, ...(folder && (await environmentOf(folder))) };
  const given = readSettings(optionalSettings, env);
  const settings = {
    ...given,
    KAFKA_BROKERS: given.KAFKA_BROKERS ?? [NOWHERE],
    MONGODB_URI: given.MONGODB_URI ?? `mongodb://${NOWHERE}`,
    MILEPOST_ADMIN_KEY: given.MILEPOST_ADMIN_KEY ?? newSecret(''),
    MILEPOST_SECRET: given.MILEPOST_SECRET ?? newSecret(''),
  };
  const absent = ADDRESSES.filter((name) => !given[name]);
  return withPlatform(env, settings, (platform) =>
    work({ platform, jobs: createJobs(platform).jobs, absent }),
  );
}
