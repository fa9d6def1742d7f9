import { afterAll, expect, test } from 'vitest';
import { RetryAfterError } from '../../dist/sdk/index.js';
import { startInstance } from '../support/instance.js';
import { range, workbench } from '../support/stages.js';

const instance = await startInstance({ args: ['--run', 'api'] });
afterAll(() => instance.remove());

test('a handler without a timeout may outlast the group session', async () => {
  const { send, run, report } = await workbench(instance);
  let calls = 0;
  await send([0]);
  await run({ timeoutMs: Infinity, handle: () => new Promise((done) => setTimeout(done, 11_000, calls++)) });
  await expect.poll(report).toMatchObject({ lag: 0, waiting: 0, deadLetters: 0 });
  expect(calls).toBe(1);
});

test('100,000 long waits survive a restart, and do not delay a one-second retry', async () => {
  const { send, run, report } = await workbench(instance, { partitions: 4 });
  const times = [];
  let long = 0;
  function handle({ n }) {
    if (n >= 0) throw new RetryAfterError(`wait ${++long}`, 3_600_000);
    if (times.push(Date.now()) === 1) throw new RetryAfterError('soon', 1000);
  }
  await send(range(100_000));
  const first = await run({ handle });
  await expect.poll(report, { interval: 500 }).toMatchObject({ lag: 0, waiting: 100_000 });
  await first.stop();
  await run({ handle });
  await send([-1]);
  await expect.poll(() => times.length).toBe(2);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
  expect(times[1] - times[0]).toBeLessThan(3000);
  await expect.poll(report).toMatchObject({ lag: 0, waiting: 100_000 });
  expect(long).toBe(100_000);
});
