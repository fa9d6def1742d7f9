import type { Logger } from 'pino';
import type { Scene } from '../demo/scene.ts';
import { Api } from './api.ts';
import { type Connection, type InstanceFile, instancePath, writePrivate } from './data-folder.ts';

const TENANT = 'demo';

/** Sets up the demo's tenant once, starts its traffic, and words what there is to try. */
export async function startDemo(
  scenes: Scene,
  dataDir: string,
  { url, adminKey }: Connection,
  instance: InstanceFile,
  log: Logger,
): Promise<{ guide: string; stop?: () => Promise<void> }> {
  let key = instance.demoKey;
  if (!key) {
    const api = new Api({ url, key: adminKey });
    const tenants = await api.list<{ name: string }>('/v1/tenants');
    if (!tenants.some(({ name }) => name === TENANT)) {
      await api.call('POST', '/v1/tenants', { body: { name: TENANT, timezone: 'Europe/Amsterdam' } });
    }
    ({ key } = await api.call<{ key: string }>('POST', '/v1/keys', {
      query: { tenant: TENANT },
      body: { name: 'demo' },
    }));
    await writePrivate(instancePath(dataDir), { ...instance, demoKey: key });
  }

  const asTenant = new Api({ url, key });
  const { news, stop } = await scenes.play({
    url,
    key,
    log,
    call: (method, path, body) => asTenant.call(method, path, { body }),
  });
  const guide = `
${news}

In another terminal, in this folder, try:

  npx milepost status
  npx milepost export --tenant demo --truck truck-01 --format csv
  npx milepost messages list --tenant demo
  npx milepost leads list --tenant demo
  npx milepost dealers stats dealer-01 --tenant demo
  npx milepost tail locations --last 1 --follow
  npx milepost groups reset history --to-earliest --execute
  curl -H "Authorization: Bearer ${key}" "${url}/v1/trucks?limit=3"

Ctrl-C stops everything.`;
  return { guide, stop };
}
