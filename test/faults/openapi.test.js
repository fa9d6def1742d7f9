import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startProviderStandIns } from '../../services/demo/stand-ins/providers.ts';
import { furnishedTenant, operationsIn, placesIn } from '../support/furnished-tenant.js';
import { startInstance } from '../support/instance.js';
import { startPartner } from '../support/partner.js';
import { findSchemathesis } from '../support/schemathesis.js';

const { FUZZ_SEED = '1', FUZZ_EXAMPLES = '15', FUZZ_PATHS = '^/' } = process.env;
const CHECKS = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_headers_conformance',
  'response_schema_conformance',
];

/** These would store a generated address for Milepost to call. */
const CALLING = [
  'PATCH /v1/partners/{id}',
  'POST /v1/partners',
  'POST /v1/recipients/{id}/push',
  'PUT /v1/backend',
  'PUT /v1/marketplace',
  'PUT /v1/recipients',
];
/** An ad's address is only ever shown. */
const SHOWING = ['PUT /v1/ads'];
/** Streams, waits, and what takes a group's members out. */
const LASTING =
  /^GET \/v1\/(locations\/live|ops\/topics\/\{topic\}\/events)$|\/ops\/wait$|\/(pause|reset|undo)$(?<=\/ops\/.*)|^DELETE \/v1\/ops\//;

let instance, standIns, partner, tenant, document, operations, schemathesis;

beforeAll(async () => {
  [schemathesis, standIns, partner] = await Promise.all([
    findSchemathesis(),
    startProviderStandIns(),
    startPartner(),
  ]);
  const env = { ...standIns.env, MILEPOST_ALLOW_HOSTS: new URL(partner.url).host };
  instance = await startInstance({ env, args: ['--run', 'api'] });
  // Without workers, nothing that is generated is sent on.
  const workers = await instance.run(['workers'], env);
  tenant = await furnishedTenant(instance, partner.url).finally(() => workers.stop());
  document = (await instance.admin.get('/openapi.json')).body;
  operations = operationsIn(document);

  const takesUrl = ({ requestBody }) => /"(\w*Url|url|endpoint)":/.test(JSON.stringify(requestBody ?? {}));
  const withUrls = operations.filter(takesUrl).map(({ name }) => name);
  expect(withUrls.sort(), 'Say whether Milepost calls the address that a new route takes').toEqual(
    [...CALLING, ...SHOWING].sort(),
  );
});
afterAll(async () => {
  await instance?.remove();
  await standIns?.close();
  partner?.stop();
});

/** Schemathesis rewrites an answer's `prefixItems` to an older draft, and then refuses its own result. */
function tuplesAsLists(_name, schema) {
  if (!schema?.prefixItems) return schema;
  const { prefixItems, items, ...rest } = schema;
  return { ...rest, items: { anyOf: [...prefixItems, items ?? false] } };
}

/** Real ids as examples take the requests past "not found". Removals get none, so that the objects last. */
function withExamples({ name, method, path, parameters, ...operation }) {
  const ids = { ...tenant.ids, groups: 'history', topics: 'locations', schemas: 'milepost.locations-value' };
  const examples = new Map(
    placesIn(path).map(({ collection, name }) => [name, name === 'key' ? tenant.key : ids[collection]]),
  );
  return {
    ...operation,
    responses: JSON.parse(JSON.stringify(operation.responses), tuplesAsLists),
    // A made-up tenant would end most requests at the door.
    parameters: parameters
      .filter((each) => each.name !== 'tenant')
      .map((each) =>
        each.in === 'path' && method !== 'DELETE' ? { ...each, example: examples.get(each.name) } : each,
      ),
  };
}

const isForAdmin = (operation) => operation['x-access'] === 'admin';

test.for([
  ['a tenant', (operation) => !isForAdmin(operation), () => tenant.key],
  ['an admin', isForAdmin, () => instance.connection.adminKey],
])(
  'Schemathesis, as %s, gets no 500 and no answer outside the document',
  { timeout: 3_600_000 },
  async ([, isChosen, key]) => {
    const paths = {};
    for (const each of operations.filter(isChosen)) {
      if (CALLING.includes(each.name) || LASTING.test(each.name) || !new RegExp(FUZZ_PATHS).test(each.path))
        continue;
      (paths[each.path] ??= {})[each.method.toLowerCase()] = withExamples(each);
    }
    if (Object.keys(paths).length === 0) return expect(FUZZ_PATHS).not.toBe('^/');
    const cwd = instance.dataDir;
    await writeFile(join(cwd, 'openapi.json'), JSON.stringify({ ...document, paths }));
    // Another method on a path may be one of the routes that are left out.
    await writeFile(join(cwd, 'schemathesis.toml'), '[phases.coverage]\nunexpected-methods = []\n');

    const { exitCode } = await execa(
      schemathesis,
      [
        ...['run', 'openapi.json', '--url', instance.url, '--header', `Authorization: Bearer ${key()}`],
        ...['--checks', CHECKS.join(), '--phases', 'examples,coverage,fuzzing', '--no-shrink'],
        ...['--seed', FUZZ_SEED, '--max-examples', FUZZ_EXAMPLES, '--generation-database', 'none'],
        ...['--generation-with-security-parameters', 'false', '--max-redirects', '0'],
        // With more, its threads can break each other's use of Python 3.11's parser.
        ...['--workers', '1'],
        ...['--suppress-health-check', 'all', '--warnings', 'off', '--no-color'],
      ],
      { cwd, reject: false, stdout: 'inherit', stderr: 'inherit' },
    );
    const failures = instance.up.output.stderr.split('\n').filter((line) => line.includes('request failed'));
    expect([exitCode, failures.slice(0, 30).map((line) => line.slice(0, 700))]).toEqual([0, []]);
  },
);
