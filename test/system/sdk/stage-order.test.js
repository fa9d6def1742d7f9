import { expect, inject, test } from 'vitest';
import { RetryAfterError } from '../../../dist/sdk/index.js';
import { attach, uniqueName } from '../../support/instance.js';
import { numberTopic, range, workbench } from '../../support/stages.js';

const instance = attach(inject('dataDir'));

test('keys of one partition run at once, up to the concurrency', async () => {
  const { send, run } = await workbench(instance);
  const releases = [];
  await send(range(30));
  await run({ concurrency: 20, handle: () => new Promise((release) => releases.push(release)) });
  await expect.poll(() => releases.length).toBe(20);
  for (const release of releases.splice(0)) release();
  await expect.poll(() => releases.length).toBe(10);
  for (const release of releases) release();
});

test.each([
  ['key', [1, 3], 2],
  ['none', [1, 2, 3], 1],
])('with order %s, a waiting event lets %j pass', async (order, passing, waiting) => {
  const { send, run, report } = await workbench(instance);
  const seen = [];
  await send(range(4), (n) => String(n % 2));
  await run({
    order,
    handle({ n }) {
      if (n === 0) throw new RetryAfterError('busy', 3_600_000);
      seen.push(n);
    },
  });
  await expect.poll(report).toMatchObject({ lag: 0, waiting });
  expect(seen.sort()).toEqual(passing);
});

test('the first topic is served before the backlog of the second', async () => {
  const { client, topic, send, run } = await workbench(instance);
  const bulk = numberTopic(uniqueName('bulk'));
  await client.declare(bulk);
  await send(range(5000), String, bulk);
  const seen = [];
  await run({
    from: [topic, bulk],
    concurrency: 1,
    async handle({ n }) {
      seen.push(n);
      if (seen.length === 1) await send([-1]);
      if (!seen.includes(-1)) await new Promise((resolve) => setTimeout(resolve, 5));
    },
  });
  await expect.poll(() => seen.length).toBe(5001);
  expect(seen.indexOf(-1)).toBeLessThan(5000);
});

test('a member that joins makes nobody repeat an event', async () => {
  const { open, send, run, report } = await workbench(instance, { partitions: 4 });
  const seen = [];
  let slow = true;
  async function handle({ n }) {
    if (slow) await new Promise((resolve) => setTimeout(resolve, 20));
    seen.push(n);
  }
  await send(range(3000));
  await run({ concurrency: 8, handle });
  await run({ concurrency: 8, handle }, open());
  slow = false;
  await expect.poll(report).toMatchObject({ lag: 0 });
  expect(seen.sort((a, b) => a - b)).toEqual(range(3000));
});

test('a new group starts at the latest event, or at a time', async () => {
  const { send, run } = await workbench(instance);
  await send([0]);
  const startAt = new Date(Date.now() + 1);
  await expect.poll(Date.now).toBeGreaterThan(startAt.getTime());
  await send([1]);
  const seen = { latest: [], time: [] };
  await run({ startAt: 'latest', handle: ({ n }) => seen.latest.push(n) });
  await run({ name: uniqueName('group'), startAt, handle: ({ n }) => seen.time.push(n) });
  await send([2]);
  await expect.poll(() => seen).toEqual({ latest: [2], time: [1, 2] });
});

test('a stage emits to a topic, and reads old events in a newer schema', async () => {
  const { client, topic, send, run, report } = await workbench(instance);
  const more = [{ name: 'unit', type: 'string', default: 'km' }];
  const [newer, out] = [numberTopic(topic.name, { more }), numberTopic(uniqueName('out'), { more })];
  await send([7]);
  await client.declare(newer, out);
  await run({ from: newer, handle: (event, { emit }) => emit(out, { ...event, unit: `${event.unit}/h` }) });
  await expect.poll(report).toMatchObject({ lag: 0 });
  const events = [];
  for await (const batch of client.read(out)) events.push(...batch);
  expect(events).toMatchObject([{ event: { n: 7, unit: 'km/h' } }]);
});

test("an event that emits outside its stage's emits is dead-lettered, and emits nothing", async () => {
  const { topic, send, run, report, deadLetters } = await workbench(instance);
  await send([0]);
  await run({ emits: [], handle: (event, { emit }) => event.n === 0 && emit(topic, { ...event, n: 1 }) });
  await expect.poll(deadLetters).toMatchObject([{ error: expect.stringContaining('add it to the emits') }]);
  expect(await report()).toMatchObject({ partitions: [{ end: 1 }] });
});

test('a traceparent passes to what is emitted, also after a retry', async () => {
  const { producer, topic, run } = await workbench(instance);
  const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
  const seen = [];
  await producer.send(topic, { key: 'k', n: 0 }, { traceparent });
  await run({
    handle(event, { emit, received }) {
      if (received.attempt === 1) throw new Error('once');
      if (event.n === 0) emit(topic, { ...event, n: 1 });
      seen.push(received.traceparent);
    },
  });
  await expect.poll(() => seen).toEqual([traceparent, traceparent]);
});

test.each([
  ['plain', (work) => work],
  ['async', (work) => async () => work()],
])('a busy %s handler that never waits leaves turns for the rest of the process', async (_kind, wrap) => {
  const { send, run } = await workbench(instance);
  let handled = 0;
  let handledAtNextTurn;
  await send(range(100));
  await run({
    handle: wrap(() => {
      if (handled++ === 0) setImmediate(() => (handledAtNextTurn = handled));
      for (const end = performance.now() + 3; performance.now() < end;);
    }),
  });
  await expect.poll(() => handled).toBe(100);
  expect(handledAtNextTurn).toBeLessThan(100);
});
