import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, inject, onTestFinished, test } from 'vitest';
import { attach, uniqueName } from '../../support/instance.js';
import { otherClient, range, workbench } from '../../support/stages.js';

const instance = attach(inject('dataDir'));

test('records that cannot be read are buried whole, and their neighbours go on', async () => {
  const { kafkaTopic, send, run, deadLetters } = await workbench(instance);
  const values = ['7b7d', '', '0000ffffff02', '00ffffffff02'].map((hex) => Buffer.from(hex, 'hex'));
  const messages = [...values, null].map((value) => ({ key: 'k', value, headers: { from: 'other' } }));
  await (await otherClient(instance, 'producer')).send({ topic: kafkaTopic, messages });
  await send([1], () => 'k');
  const seen = [];
  await run({ handle: ({ n }) => seen.push(n) });
  await expect.poll(() => seen).toEqual([1]);
  expect(await deadLetters()).toMatchObject(
    messages.map(({ key, value, headers }) => ({ key, headers, bytes: value && value.toString('base64') })),
  );
});

test('a lazy stage buries an unreadable record only if its handler reads it', async () => {
  const { kafkaTopic, send, run, report, deadLetters } = await workbench(instance);
  const messages = ['read', 'unread'].map((key) => ({ key, value: 'not Avro' }));
  const producer = await otherClient(instance, 'producer');
  const seen = [];
  const handleBatch = (batch) =>
    seen.push(...batch.filter(({ key }) => key !== 'unread').map(({ event }) => event.n));
  await producer.send({ topic: kafkaTopic, messages: [messages[0]] });
  await send([1]);
  await run({ lazy: true, handleBatch });
  await expect.poll(() => seen).toEqual([1]);
  await producer.send({ topic: kafkaTopic, messages: [messages[1]] });
  await expect.poll(report).toMatchObject({ partitions: [{ offset: 3 }] });
  expect(await deadLetters()).toMatchObject([{ key: 'read' }]);
});

test('a reader can start at given offsets', async () => {
  const { client, topic, send } = await workbench(instance);
  await send(range(5));
  const seen = [];
  for await (const batch of client.read(topic, { from: [3] }))
    seen.push(...batch.map(({ event }) => event.n));
  expect(seen).toEqual([3, 4]);
});

test.each([
  ['reading', '/schemas/'],
  ['emitting', '/subjects/'],
])('a registry that is down while %s is an outage', async (_name, path) => {
  const { open, topic, send, run, report } = await workbench(instance);
  let down = true;
  const registry = createServer(async (request, response) => {
    if (down && request.url.startsWith(path)) return response.writeHead(503, { 'retry-after': '0' }).end();
    const { authorization, 'content-type': type } = request.headers;
    const answer = await fetch(instance.connection.schemaRegistryUrl + request.url, {
      method: request.method,
      headers: { authorization, 'content-type': type },
      body: request.method === 'POST' ? Buffer.concat(await request.toArray()) : undefined,
    });
    response.writeHead(answer.status).end(await answer.text());
  }).listen(0, '127.0.0.1');
  await once(registry, 'listening');
  onTestFinished(() => registry.close().closeAllConnections());

  await send([0]);
  await run(
    { attempts: 1, handle: (event, { emit }) => event.n === 0 && emit(topic, { ...event, n: 1 }) },
    open({
      schemaRegistryUrl: `http://127.0.0.1:${registry.address().port}`,
      key: instance.connection.adminKey,
    }),
  );
  await expect.poll(report).toMatchObject({ rating: 'STALL', lag: 1 });
  down = false;
  await expect.poll(report).toMatchObject({ lag: 0, deadLetters: 0, partitions: [{ offset: 2 }] });
});

test('an offset that retention has passed resumes at the earliest, and reports the gap', async () => {
  const { kafkaTopic, send, run, report } = await workbench(instance);
  const seen = [];
  const stage = { handle: ({ n }) => seen.push(n) };
  await (await run(stage)).stop();
  await send(range(10));
  const kafka = await otherClient(instance, 'admin');
  await kafka.fetchTopicOffsets(kafkaTopic); // Loads the metadata that the next call needs.
  await kafka.deleteTopicRecords({ topic: kafkaTopic, partitions: [{ partition: 0, offset: '7' }] });
  await run(stage);
  await expect.poll(report).toMatchObject({ lag: 0, partitions: [{ expired: 7 }] });
  expect(seen).toEqual([7, 8, 9]);
});

test("another producer's aborted transaction is passed over, and its markers leave no lag", async () => {
  const { kafkaTopic, run, report, deadLetters } = await workbench(instance);
  const producer = await otherClient(instance, 'producer', { transactionalId: uniqueName('transaction') });
  for (const end of ['abort', 'commit']) {
    const transaction = await producer.transaction();
    await transaction.send({ topic: kafkaTopic, messages: [{ key: end, value: 'not Avro' }] });
    await transaction[end]();
  }
  await run({ handle() {} });
  await expect.poll(report).toMatchObject({ lag: 0, partitions: [{ offset: 4 }] });
  expect(await deadLetters()).toMatchObject([{ key: 'commit' }]);
});

test('a stage that lingers gets what came during its rest in one batch', async () => {
  const { send, run } = await workbench(instance);
  const batches = [];
  const lingerMs = 500;
  await run({ lingerMs, handleBatch: (batch) => batches.push(batch.map(({ event }) => event.n)) });
  const startedAt = performance.now();
  for (const n of range(30)) await send([n], () => 'k');
  await expect.poll(() => batches.flat()).toEqual(range(30));
  expect(batches.length).toBeLessThanOrEqual(2 + (performance.now() - startedAt) / lingerMs);
});
