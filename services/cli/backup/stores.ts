import { startLocalStores } from '../../../infra/local-stores.ts';
import type { Platform } from '../../base/job.ts';
import { baseSettings, type Environment, readSettings } from '../../base/settings.ts';
import { environmentOfStores } from '../environment.ts';
import { withPlatform } from '../platform.ts';

/** The stores of a data folder to run for as long as the work takes. */
export interface OwnStores {
  dataDir: string;
  kafka: boolean;
  mongodb: boolean;
  signal: AbortSignal;
}

export async function onStores<Result>(
  given: Environment,
  own: OwnStores | undefined,
  work: (platform: Platform) => Promise<Result>,
): Promise<Result> {
  const stores = own && (await startLocalStores({ ...own, report: (message) => console.error(message) }));
  try {
    const env = { ...given, ...(stores && environmentOfStores(stores)) };
    return await withPlatform(env, readSettings(baseSettings, env), work);
  } finally {
    await stores?.stop();
  }
}
