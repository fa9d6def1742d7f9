import { startInstance } from './instance.js';

// Each project loads this file anew, but all in one process.
const DATA_DIR = Symbol.for('milepost.shared-instance');

/** One instance for all system and browser tests that need none of their own. Each keeps to its own tenants, topics and groups. */
export default async function setup({ provide }) {
  if (globalThis[DATA_DIR]) return provide('dataDir', globalThis[DATA_DIR]);
  const instance = await startInstance({ env: { MILEPOST_ALLOW_HOSTS: '127.0.0.1', LOG_LEVEL: 'warn' } });
  provide('dataDir', (globalThis[DATA_DIR] = instance.dataDir));
  return () => instance.remove();
}
