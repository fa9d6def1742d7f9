import { Registry } from 'prom-client';
import { startLocalStores } from '../../../infra/local-stores.ts';
import type { Platform } from '../../base/job.ts';
import { createLog } from '../../base/log.ts';
import { baseSettings, type Environment, readSettings } from '../../base/settings.ts';
import { environmentOfStores } from '../environment.ts';
import { openPlatform } from '../platform.ts';

/** The stores of a data folder to run for as long as the work takes. */
export interface OwnStores {
  dataDir: string;
  kafka: boolean;
  mongodb: boolean;
  signal: AbortSignal;
}

// Backups copy bytes, and take the built-in registry's schemas from its topic. This is never contacted.
const NOWHERE = 'http://unset.invalid';

export async function onStores<Result>(
  given: Environment,
  own: OwnStores | undefined,
  work: (platform: Platform) => Promise<Result>,
): Promise<Result> {
  const stores = own && (await startLocalStores({ ...own, report: (message) => console.error(message) }));
  try {
    const env = { ...given, ...(stores && environmentOfStores(stores)) };
    const platform = openPlatform({
      env,
      settings: readSettings(baseSettings, env),
      log: createLog('silent', 'command'),
      metrics: new Registry(),
      publicUrl: NOWHERE,
      builtInRegistry: NOWHERE,
    });
    return await work(platform).finally(() => platform.close());
  } finally {
    await stores?.stop();
  }
}
