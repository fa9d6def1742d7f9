import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Milepost's folder in the user's cache. */
export const cacheRoot = (): string =>
  resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'milepost');
