import { readFileSync } from 'node:fs';
import { Secrets } from '../../services/base/secrets.ts';
import { instancePath } from '../../services/cli/data-folder.ts';
import { createUnsubscribe } from '../../services/courier/channels/unsubscribe.ts';
import { FOR_OPERATORS } from '../system/access/policy.js';
import { requestsNaming } from '../system/access/requests.js';
import { operationsIn } from './furnished-tenant.js';
import { idOf, RARE } from './grown-tenant.js';

const DAY = 86_400_000;
// An endless answer is over when it has been silent for this long.
const SILENCE_MS = 300;

/** Reads that look at all of something to give a little, and at what. Every other read has an index. */
const SURVEYS = [
  [/^GET \/v1\/trucks\?search=volvo kia/, 'the trucks with the rarer word'],
  [/^GET \/v1\/ops\/topics\/\{topic\}\/\w+\?key/, "the topic's records"],
];

export const surveyedBy = (name) => SURVEYS.find(([pattern]) => pattern.test(name))?.[1];

/** For each query parameter, the values to try by their labels. An object stands for several parameters. */
function valuesFor({ path }, ids) {
  const ago = (ms) => new Date(Date.now() - ms).toISOString().slice(0, /stats|days/.test(path) ? 10 : 24);
  const near = '51.76,4.1';
  return {
    ...{ truck: [ids.trucks], dealer: [ids.dealers], ad: [ids.ads], recipient: [ids.recipients] },
    subject: [ids.leads],
    buyer: [`${idOf('buyer', 7)}@example.com`],
    externalId: ['lead-1'],
    search: [
      RARE,
      ...({ '/v1/trucks': ['volvo', 'volvo kia'], '/v1/dealers': ['garage'] }[path] ?? ['driver']),
    ],
    tag: [RARE, path === '/v1/trucks' ? 'leased' : 'staff'],
    box: { town: '4,51.7,4.3,51.8', continent: '-10,35,30,60' },
    near: [near],
    radius: { 500: { near, radius: 500 } },
    at: { 'a quarter ago': ago(DAY / 96) },
    from: { yesterday: ago(DAY) },
    since: { yesterday: ago(DAY) },
    to: { now: ago(0), yesterday: ago(DAY) },
    until: { now: ago(0), yesterday: ago(DAY) },
    ...{ alerted: [true, false], unread: [true], follow: [true], last: [10] },
    ...{ key: ['nobody'], error: ['Avro', RARE] },
  };
}

/** Every operation of the API, each with a sound request and the key that may make it. */
export async function requestsOf(instance, tenant, url) {
  const { secret } = JSON.parse(readFileSync(instancePath(instance.dataDir), 'utf8'));
  const { urlFor } = createUnsubscribe({ secrets: new Secrets(secret), publicUrl: '' });
  const ids = {
    ...{ groups: 'history', topics: 'locations', schemas: 'milepost.locations-value', twilio: 'letter' },
    'dead-letters': 'none',
    unsubscribe: urlFor(tenant.id, idOf('driver', 1)).split('/').at(-1),
    ...tenant.ids,
  };
  const requestFor = requestsNaming(ids, url);
  const keyFor = ({ name, path }) => {
    if (FOR_OPERATORS.test(name)) return instance.connection.adminKey;
    return path === '/v1/marketplace' ? tenant.neighbour.key : tenant.key;
  };
  return operationsIn((await instance.admin.get('/openapi.json')).body).map((operation) => {
    const { path, query, body } = requestFor({ ...operation, requestBody: undefined });
    return { ...operation, request: { method: operation.method, path, query, body, key: keyFor(operation) } };
  });
}

/** Each GET route's request without a filter, and with each of its filters. A new filter must get a value here. */
export function readsOf(operations, ids, limit) {
  const reads = operations.filter(({ method, path }) => method === 'GET' && !path.includes('{key}'));
  return reads.flatMap((operation) => {
    const { name, request } = operation;
    const parameters = operation.parameters.filter((each) => each.in === 'query');
    const base = parameters.some((each) => each.name === 'limit') ? { limit } : {};
    const read = (label, query) => ({
      ...request,
      route: name,
      name: name + label,
      query: { ...base, ...query },
    });
    const filters = parameters.filter((each) => !['tenant', 'limit', 'cursor'].includes(each.name));
    const filtered = filters.flatMap(({ name: filter, schema }) => {
      const values = schema.enum ?? valuesFor(operation, ids)[filter];
      if (!values) throw new Error(`Give valuesFor a value for ${filter} of ${name}.`);
      const labelled = Array.isArray(values) ? values.map((each) => [each, each]) : Object.entries(values);
      return labelled.map(([label, value]) =>
        read(
          `?${filter}${label === ids.leads ? '' : `=${label}`}`,
          typeof value === 'object' ? value : { [filter]: value },
        ),
      );
    });
    return [read(''), ...filtered];
  });
}

/**
 * Makes a request that must succeed. Gives the time to its end, its size, and its JSON if it is that.
 * A download is read for `mostMs` at most.
 */
export async function perform(url, { method, path, query, body, key, headers }, mostMs = Infinity) {
  const start = performance.now();
  const response = await fetch(`${url}${path}?${new URLSearchParams(query)}`, {
    method,
    headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
    body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
  const type = response.headers.get('content-type') ?? '';
  const reader = response.body?.getReader();
  const json = [];
  let [bytes, end, silence] = [0, performance.now()];
  for (let chunk; (chunk = (await reader?.read())?.value); end = performance.now()) {
    bytes += chunk.length;
    if (/[/+]json/.test(type) && !type.includes('geo')) json.push(chunk);
    else if (performance.now() - start > mostMs) await reader.cancel();
    clearTimeout(silence);
    if (type.includes('event-stream')) silence = setTimeout(() => reader.cancel(), SILENCE_MS);
  }
  // An answer may work on long after its last byte, or have none.
  if (!type.includes('event-stream')) end = performance.now();
  return { ms: end - start, bytes, body: JSON.parse(String(Buffer.concat(json)) || 'null') };
}
