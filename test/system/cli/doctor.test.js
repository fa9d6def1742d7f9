import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, inject, onTestFinished, test } from 'vitest';
import { connect, defineTopic, topics } from '../../../sdk/index.ts';
import { environmentOf } from '../../../services/cli/environment.ts';
import { doctorOn } from '../../support/clusters/checks.js';
import { attach, uniqueName } from '../../support/instance.js';
import { ownStandIns } from '../../support/providers.js';

const instance = attach(inject('dataDir'));
const { connection } = instance;

function open(options) {
  const client = connect({ ...connection, ...options });
  onTestFinished(() => client.close());
  return client;
}

test('a sound instance passes every check', async () => {
  const { failures, findings } = await doctorOn({
    MILEPOST_URL: instance.url,
    MILEPOST_KEY: connection.adminKey,
  });
  expect(failures).toBe('');
  expect(new Set(findings.filter(({ state }) => state === 'skipped').map(({ check }) => check))).toEqual(
    new Set(['providers']),
  );
  expect([...new Set(findings.map(({ check }) => check))]).toEqual([
    'connections',
    'rights',
    'topics',
    'schemas',
    'clocks',
    'disk',
    'providers',
  ]);
});

test('providers are asked without sending anything, and a wrong token is named but not shown', async () => {
  const { env, smtp, gateway } = await ownStandIns();
  const given = { ...(await environmentOf(instance.dataDir)), ...env, TWILIO_AUTH_TOKEN: 'not-the-token' };
  const { failures, stateOf, stdout } = await doctorOn(given);
  expect(['smtp', 'fcm', 'gateway'].map((name) => stateOf('providers', name))).toEqual(['ok', 'ok', 'ok']);
  expect(failures).toMatch(/^providers twilio: \S+ refused the credentials.*TWILIO_AUTH_TOKEN[^\n]*$/);
  expect(stdout).not.toContain('not-the-token');
  expect([...smtp.received.items, ...gateway.received.items]).toEqual([]);
});

test('a schema that ours does not fit is found before a start', async () => {
  const KAFKA_PREFIX = `${uniqueName('doctor')}.`;
  const schema = JSON.stringify({ type: 'record', name: 'Other', fields: [] });
  await instance.admin.post(`/registry/subjects/${KAFKA_PREFIX}locations-value/versions`, { schema });
  const SCHEMA_REGISTRY_URL = connection.schemaRegistryUrl.replace('//', `//:${connection.adminKey}@`);
  const { failures, warnings } = await doctorOn({
    ...(await environmentOf(instance.dataDir)),
    KAFKA_PREFIX,
    SCHEMA_REGISTRY_URL,
  });
  expect(failures).toMatch(/^schemas registry: .* for locations\.[^\n]*$/);
  expect(warnings).toMatch(/Missing: .*Start Milepost, which creates them/);
});

test('a start refuses a topic whose cleanup policy would lose events', async () => {
  const topic = defineTopic({ ...topics.locations, name: uniqueName('policy'), partitions: 1 });
  await open().declare({ ...topic, retention: 'compact' });
  await expect(open().declare(topic)).rejects.toThrow(/cleanup.policy=compact, which would lose events/);
});

test('the admin key in connection.json never goes to an outside registry', async () => {
  const seen = [];
  const registry = createServer((request, response) => {
    seen.push(request.headers.authorization);
    response.end('{"id":1}');
  }).listen(0, '127.0.0.1');
  await once(registry, 'listening');
  onTestFinished(() => registry.close().closeAllConnections());
  await open({ schemaRegistryUrl: `http://127.0.0.1:${registry.address().port}` }).inspector.schema(
    topics.locations,
  );
  expect(seen).toEqual([undefined]);
});
