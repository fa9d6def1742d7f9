import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import { execa } from 'execa';
import { Partitioners } from 'kafkajs';
import { expect, inject, onTestFinished, test } from 'vitest';
import { findProgram } from '../../../infra/programs.ts';
import { apiOf, attach, uniqueName } from '../../support/instance.js';
import { kafkaClient, withKafka } from '../../support/local-stores.js';
import { ROOT } from '../../support/processes.js';

const instance = attach(inject('dataDir'));
const { connection } = instance;
const ours = { truck: 'ours', lat: 3, lon: 4 };
const record = (...fields) => ({ schema: JSON.stringify({ type: 'record', name: 'Note', fields }) });

async function storedTrucks({ api }) {
  await instance.settled();
  return (await api.all('/v1/trucks')).map(({ id }) => id);
}

test("versions, look-up, compatibility and Confluent's error codes", async () => {
  const admin = apiOf(connection.schemaRegistryUrl, connection.adminKey);
  const user = apiOf(connection.schemaRegistryUrl, (await instance.tenant()).key);
  const name = uniqueName('notes');
  const [subject, versions] = [`/subjects/${name}`, `/subjects/${name}/versions`];
  const code = async (answer) => (await answer).body.error_code;
  const breaking = record({ name: 'n', type: 'int' });

  expect(await code(apiOf(connection.schemaRegistryUrl).get('/subjects'))).toBe(401);
  expect(await code(user.get(versions))).toBe(40401);
  expect(await code(user.post(versions, record()))).toBe(40301);
  const { id } = (await admin.post(versions, record())).body;
  expect((await user.post(subject, record())).body).toMatchObject({ id, version: 1 });
  expect(await code(user.get(`${versions}/2`))).toBe(40402);
  expect(await code(user.get('/schemas/ids/999999'))).toBe(40403);
  expect(await code(admin.post(versions, { schema: '{' }))).toBe(42201);
  expect(await code(user.get(`${versions}/x`))).toBe(42202);
  expect(await code(admin.put(`/config/${name}`, { compatibility: 'x' }))).toBe(42203);
  expect(await code(admin.post(versions, breaking))).toBe(409);
  await admin.put(`/config/${name}`, { compatibility: 'NONE' });
  await admin.post(versions, breaking);
  expect((await user.get(versions)).body).toEqual([1, 2]);

  for (const step of ['', '?permanent=true'])
    expect((await admin.delete(`${versions}/2${step}`)).body).toBe(2);
  expect((await admin.delete(subject)).body).toEqual([1]);
  expect((await admin.delete(`${subject}?permanent=true`)).body).toEqual([1, 2]);
  expect(await code(user.get(`/config/${name}`))).toBe(40408);
  expect((await user.get(`/schemas/ids/${id}`)).body).toEqual(record());
});

test('kafkajs with its registry client reads and writes events', async () => {
  const tenant = await instance.tenant();
  const topic = 'milepost.locations';
  const registry = new SchemaRegistry({
    host: connection.schemaRegistryUrl,
    auth: { username: 'key', password: tenant.key },
  });
  const kafka = kafkaClient({
    brokers: connection.kafkaBrokers,
    username: connection.kafkaUsername,
    password: connection.kafkaPassword,
  });
  await tenant.api.post('/v1/locations', ours);

  const report = { id: tenant.id, tenant: tenant.id, truck: 'theirs', fixes: [{ lat: 1, lon: 2 }] };
  const value = await registry.encode(await registry.getLatestSchemaId(`${topic}-value`), report);
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await withKafka(producer, () =>
    producer.send({ topic, messages: [{ key: `${tenant.id}/theirs`, value }] }),
  );
  expect(await storedTrucks(tenant)).toEqual(['ours', 'theirs']);

  const consumer = kafka.consumer({ groupId: tenant.id, maxWaitTimeInMs: 100 });
  onTestFinished(() => consumer.disconnect());
  await consumer.subscribe({ topic, fromBeginning: true });
  let read;
  await consumer.run({
    async eachBatch({ batch }) {
      const message = batch.messages.find(({ key }) => String(key) === `${tenant.id}/ours`);
      if (message) read = await registry.decode(message.value);
    },
  });
  await expect.poll(() => read).toMatchObject({ truck: 'ours', fixes: [{ lat: 3, lon: 4 }] });
});

test("Python's confluent-kafka reads events, and writes them with every compression", async () => {
  const python = await findProgram(
    'python3',
    ['python-confluent-kafka', 'fastavro', 'httpx', 'attrs', 'cachetools', 'authlib'],
    console.error,
    {
      check: { args: ['-c', 'import confluent_kafka.schema_registry.avro'] },
    },
  );
  const tenant = await instance.tenant();
  const input = JSON.stringify({ ...connection, tenant: tenant.id, key: tenant.key, since: Date.now() });
  await tenant.api.post('/v1/locations', ours);
  const { stdout } = await execa(python, [`${ROOT}test/support/python/client.py`], {
    input,
    timeout: 60_000,
  });
  expect(JSON.parse(stdout)).toMatchObject({ truck: 'ours', fixes: [{ lat: 3, lon: 4 }] });
  expect(await storedTrucks(tenant)).toEqual(['gzip', 'lz4', 'none', 'ours', 'snappy', 'zstd']);
}, 600_000);
