import { expect, inject, test } from 'vitest';
import { OutageError, PermanentError, RetryAfterError } from '../../../dist/sdk/index.js';
import { attach } from '../../support/instance.js';
import { range, workbench } from '../../support/stages.js';

const instance = attach(inject('dataDir'));

test('a permanent failure is buried at once, and anything else thrown after its attempts', async () => {
  const { open, send, run, deadLetters } = await workbench(instance);
  const thrown = [new PermanentError('never'), new Error('again'), null, 'text', Object.create(null)];
  const seen = [];
  await send(range(6), () => 'one key');
  function handle({ n }) {
    if (n < thrown.length) throw thrown[n];
    seen.push(n);
  }
  await run({ attempts: 3, handle }, open({ isOutage: (error) => error.code === 'DOWN' }));
  await expect.poll(() => seen).toEqual([5]);
  expect((await deadLetters()).map(({ attempts }) => attempts)).toEqual([1, 3, 3, 3, 3]);
});

test('an outage spends no attempts, and is shown as the cause of the stall', async () => {
  const { send, run, report } = await workbench(instance);
  let down = true;
  await send(range(5));
  await run({ attempts: 1, handle: () => down && Promise.reject(new OutageError('the store is away')) });
  await expect.poll(report).toMatchObject({ rating: 'STALL', cause: 'the store is away', lag: 5 });
  down = false;
  await expect.poll(report).toMatchObject({ lag: 0, deadLetters: 0, waiting: 0 });
});

test('a hanging handler is aborted, and its neighbours go on', async () => {
  const { send, run, report } = await workbench(instance);
  const signals = [];
  await send(range(3));
  await run({
    timeoutMs: 50,
    attempts: 2,
    handle: ({ n }, { signal }) => n === 0 && new Promise(() => signals.push(signal)),
  });
  await expect.poll(report).toMatchObject({ lag: 0, deadLetters: 1, waiting: 0 });
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
});

test('an event that hangs its batch is found in three timeouts', async () => {
  const { send, run, report, deadLetters } = await workbench(instance);
  const [seen, hung] = [new Set(), []];
  await send(range(900));
  await run({
    timeoutMs: 200,
    attempts: 1,
    handleBatch(batch) {
      if (batch.some(({ event }) => event.n === 500)) return new Promise(() => hung.push(batch.length));
      for (const { event } of batch) seen.add(event.n);
    },
  });
  await expect.poll(report).toMatchObject({ lag: 0 });
  expect(hung).toEqual([900, 30, 1]);
  expect(seen.size).toBe(899);
  expect((await deadLetters()).map(({ value }) => value.n)).toEqual([500]);
});

test("a batch's bad events leave the rest handled", async () => {
  const { send, run, report, deadLetters } = await workbench(instance);
  const seen = new Set();
  await send(range(100));
  await run({
    handleBatch(batch, { fail }) {
      if (batch.some(({ event }) => event.n === 13)) throw new PermanentError('thrown');
      for (const each of batch) {
        if (each.event.n === 77) fail(each, new PermanentError('failed'));
        else seen.add(each.event.n);
      }
    },
  });
  await expect.poll(report).toMatchObject({ lag: 0 });
  expect(seen.size).toBe(98);
  expect((await deadLetters()).map(({ value }) => value.n)).toEqual([13, 77]);
});

test('a stage over its waiting limit says that it has stopped fetching', async () => {
  const { send, run, report } = await workbench(instance);
  await send(range(20));
  await run({ maxWaiting: 5, handle: () => Promise.reject(new RetryAfterError('busy', 3_600_000)) });
  await expect
    .poll(report)
    .toMatchObject({ rating: 'STALL', cause: expect.stringMatching(/stopped fetching/) });
});

test("another library's outage is shown under the name that isOutage gives", async () => {
  const { open, send, run, report } = await workbench(instance);
  await send(range(1));
  const handle = () => Promise.reject(new Error('connect ECONNREFUSED'));
  await run({ attempts: 1, handle }, open({ isOutage: () => 'The ledger' }));
  await expect.poll(report).toMatchObject({ cause: 'The ledger is unavailable: connect ECONNREFUSED' });
});
