import { topics } from '../../../sdk/index.ts';
import { levelEndpoints } from '../../../services/registry/level-endpoints.ts';
import { schemaEndpoints } from '../../../services/registry/schema-endpoints.ts';
import { perform } from '../../support/every-read.js';

export const registryRoutes = () =>
  [...schemaEndpoints({}), ...levelEndpoints({})]
    .map(([method, path]) => ({ method: method.toUpperCase(), path }))
    .map((route) => ({ ...route, name: `${route.method} /registry${route.path}` }));

/** Each route finds its subject registered, whatever the one before has deleted. */
export async function timeRegistry({ instance: { url, connection }, time }) {
  const { schema } = topics.adStats;
  const call = (method, path, body) =>
    perform(`${url}/registry`, { method, path, body, key: connection.adminKey });
  for (const { name, method, path } of registryRoutes()) {
    const { id, version } = (await call('POST', '/subjects/spare/versions', { schema })).body;
    await call('PUT', '/config/spare', { compatibility: 'FULL' });
    const values = { id, version, subject: 'spare' };
    const filled = path.replace(/[{}]/g, '').replace(/:(\w+)/g, (_all, place) => values[place]);
    const body = { POST: { schema }, PUT: { compatibility: 'FULL' } }[method];
    await time(name, () => call(method, filled, body));
  }
}
