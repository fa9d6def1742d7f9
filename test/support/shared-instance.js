import { startInstance } from './instance.js';

/** One instance for all system tests that need none of their own. Each keeps to its own tenants, topics and groups. */
export default async function setup({ provide }) {
  const instance = await startInstance({ env: { MILEPOST_ALLOW_HOSTS: '127.0.0.1', LOG_LEVEL: 'warn' } });
  provide('dataDir', instance.dataDir);
  return () => instance.remove();
}
