import { beforeAll, expect, inject, test } from 'vitest';
import { attach } from '../../support/instance.js';
import { figuresOf, mentions } from '../../support/manual/pages.js';

let paths;

beforeAll(async () => {
  ({ paths } = (await attach(inject('dataDir')).admin.get('/openapi.json')).body);
});

/** Without a method, the start of a route will do, as in "the routes under /v1/ops". */
function operationsAt(method, path) {
  const asked = path.split('/').filter(Boolean);
  return Object.entries(paths).flatMap(([pattern, methods]) => {
    const parts = pattern.split('/').filter(Boolean);
    const fits = asked.every((part, index) => part === parts[index] || parts[index]?.startsWith('{'));
    if (!fits || (method && parts.length > asked.length)) return [];
    return method ? (methods[method.toLowerCase()] ?? []) : Object.values(methods);
  });
}

test('every route and parameter that the manual names is real', () => {
  const named = mentions(/(?:(GET|POST|PUT|PATCH|DELETE) )?(\/v1\/[\w/{}.-]+)(?:\?([^\s"]+))?/g);
  const unknown = named.filter(({ match: [, method, path, query = ''] }) => {
    const wanted = [...new URLSearchParams(query).keys()];
    return !operationsAt(method, path).some(({ parameters = [] }) =>
      wanted.every((each) => parameters.some(({ name }) => name === each)),
    );
  });
  expect(named.length).toBeGreaterThan(100);
  expect(unknown.map(({ where }) => where)).toEqual([]);
});

/** The values under a key, at any depth. */
const under = (key, value) =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([name, inner]) => (name === key ? [inner] : under(key, inner)))
    : [];

// A row of docs/limits.md, a route, and the bounds of its fields that the row gives.
test.each([
  ['Items in a page', 'GET /v1/leads', 'limit.default limit.maximum'],
  ['Items in a page', 'GET /v1/trucks', 'limit.maximum'],
  ['Name of a thing or person', 'POST /v1/geofences', 'name.maxLength'],
  ['Name of a thing or person', 'POST /v1/tenants', 'name.maxLength'],
  ['Email address', 'POST /v1/tenants', 'email.maxLength'],
  ['URL that Milepost calls', 'POST /v1/partners', 'url.maxLength'],
  ['Headers for a partner or backend', 'PUT /v1/backend', 'headers.maxLength'],
  ['Tags of a truck', 'PATCH /v1/trucks/{id}', 'tags.maxItems tags.maxLength'],
  ['Radius of a circle', 'POST /v1/geofences', 'radius.minimum radius.maximum'],
  ['Ids in a rule', 'POST /v1/alert-rules', 'trucks.maxItems geofences.maxItems ids.maxItems'],
  ["A rule's `overKmh`", 'POST /v1/alert-rules', 'overKmh.minimum overKmh.maximum'],
  ["A rule's `afterSeconds`", 'POST /v1/alert-rules', 'afterSeconds.maximum'],
  [
    'Alerts of a rule for one truck',
    'POST /v1/alert-rules',
    'cooldownSeconds.default cooldownSeconds.maximum',
  ],
  ['Alerts of a rule by SMS', 'POST /v1/alert-rules', 'smsPerDay.default smsPerDay.maximum'],
  ['Time between runs', 'PUT /v1/backend', 'intervalSeconds.default intervalSeconds.maximum'],
  ['Slots in a request', 'PUT /v1/backend', 'batchSize.default batchSize.maximum'],
  ['Wait for a backend', 'PUT /v1/backend', 'timeoutSeconds.default timeoutSeconds.maximum'],
  ['Tags of a recipient', 'PUT /v1/recipients', 'tags.maxItems tags.maxLength'],
  ['Push subscriptions of a recipient', 'PUT /v1/recipients', 'push.maxItems'],
  ['Ids in an audience', 'POST /v1/messages', 'ids.maxItems'],
  ['Subject, text and HTML', 'POST /v1/messages', 'subject.maxLength text.maxLength html.maxLength'],
  ['Messages marked as read at once', 'POST /v1/recipients/{id}/inbox/read', 'messages.maxItems'],
  ['Paths for one field of a mapping', 'POST /v1/lead-sources', 'mapping.maxItems mapping.maxLength'],
  [
    'Former secrets of a source',
    'POST /v1/lead-sources/{id}/rotate',
    'overlapSeconds.default overlapSeconds.maximum',
  ],
  ['Requests to a marketplace', 'PUT /v1/marketplace', 'requestsPerSecond.default requestsPerSecond.maximum'],
  ['Wait for an ad', 'PUT /v1/marketplace', 'patienceSeconds.default patienceSeconds.maximum'],
  ['Year and price of an ad', 'PUT /v1/ads', 'year.minimum year.maximum'],
  ['Dealers of a partner', 'POST /v1/partners', 'dealers.maxItems'],
  ['Requests to a partner at once', 'POST /v1/partners', 'concurrency.maximum'],
  [
    'Former secret of a partner',
    'POST /v1/partners/{id}/rotate-secret',
    'overlapSeconds.default overlapSeconds.maximum',
  ],
  ['`milepost wait`', 'POST /v1/ops/wait', 'timeoutSeconds.default timeoutSeconds.maximum'],
])('the limits give "%s" as %s has it', (row, route, bounds) => {
  const [method, path] = route.split(' ');
  const { parameters = [], requestBody } = paths[path][method.toLowerCase()];
  const fields = [requestBody, parameters.map(({ name, schema }) => ({ [name]: schema }))];
  for (const [field, bound] of bounds.split(' ').map((each) => each.split('.'))) {
    const [value] = under(bound, under(field, fields));
    expect(figuresOf(row)).toContain(field.endsWith('Seconds') ? value * 1000 : value);
  }
});
