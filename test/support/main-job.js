import { execa } from 'execa';
import { expect } from 'vitest';
import { apiOf, uniqueName } from './instance.js';
import { MILEPOST } from './processes.js';

/** Does what the README's first screen does, and opens the console. Gives the tenant. */
export async function expectMainJob({ url, adminKey }, program = MILEPOST) {
  const env = { MILEPOST_URL: url, MILEPOST_KEY: adminKey };
  const run = async (...args) => (await execa(program, args, { env })).stdout;
  const tenant = JSON.parse(await run('tenants', 'create', uniqueName('tenant'), '--json'));
  const api = apiOf(url, tenant.key);
  const fix = { truck: '007', at: '2026-01-01T10:00:00.000Z', lat: 52.37, lon: 4.9 };
  expect((await api.post('/v1/locations', fix)).status).toBe(202);
  await run('wait');
  expect(await run('export', '--tenant', tenant.id, '--format', 'csv')).toContain(Object.values(fix).join());

  const [, script] = /<script[^>]+src="([^"]+)"/.exec((await api.get('/')).body);
  expect((await api.get(script)).headers.get('content-type')).toMatch(/javascript/);
  return { ...tenant, api };
}
