import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Reply } from '../../services/base/http/reply.ts';
import { storeAndConfirm } from '../../services/demo/stand-ins/backend.ts';
import { fixIn, tenantWithBackend } from '../support/backend.js';
import { startInstance } from '../support/instance.js';
import { asLines, modelWindows } from '../support/window-model.js';

const env = { MILEPOST_ALLOW_HOSTS: '127.0.0.1' };
const TRUCKS = 20;
// Longer than the lease, so that the next replica takes over while the request is still open.
const SLOW_MS = 16_000;
const PATIENT = { timeout: 180_000 };

let instance;
const replicas = new Set();
const startReplica = async () => replicas.add(await instance.run(['backend-sync'], env));

beforeAll(async () => {
  instance = await startInstance({ env, args: ['--run', 'api', 'history', 'movement', 'fleet-alerts'] });
  await startReplica();
});
afterAll(async () => {
  for (const replica of replicas) await replica.stop();
  await instance?.remove();
});

/** Trucks that report on time, late and twice, with a ledger of what was acknowledged. */
function drive(tenant) {
  const ledger = [];
  let driving = true;
  const done = (async () => {
    for (let step = 0; driving; step++, await sleep(200)) {
      const slot = 10 + (step >> 2);
      const fixes = Array.from({ length: TRUCKS }, (_none, truck) => [
        fixIn(`truck-${truck}`, slot, { second: 50 * (1 + (step % 4)) }),
        fixIn(`truck-${truck}`, slot - ((step + truck) % 10), { second: (step * 37 + truck) % 300 }),
      ]).flat();
      await tenant.report(fixes);
      ledger.push(...fixes);
    }
    return ledger;
  })();
  const stop = () => ((driving = false), done);
  onTestFinished(stop);
  return stop;
}

test('through timeouts, outages, and replicas that are killed or frozen, the backend gets every slot in turn', async () => {
  const tenant = await tenantWithBackend(instance);
  const { backend } = tenant;
  const settings = { intervalSeconds: 1, batchSize: 200 };
  const stopDriving = drive(tenant);
  await tenant.set({ ...settings, timeoutSeconds: 1 });

  /** Answers so many requests in one way, and then waits until the sync works again. */
  async function through(count, respond, meanwhile) {
    const end = backend.requests.count + count;
    backend.respond = (request) => (backend.requests.count <= end ? respond : storeAndConfirm)(request);
    await expect.poll(() => backend.requests.count, PATIENT).toBeGreaterThanOrEqual(end);
    await meanwhile?.();
    await expect.poll(() => backend.requests.count, PATIENT).toBeGreaterThan(end + 1);
  }
  // It stores last, when a request that had overtaken it would be undone.
  const after = (ms) => async (request) => storeAndConfirm(await sleep(ms, request));

  await through(2, after(3000));
  expect((await tenant.status()).lastError.message).toBe('no answer within 1000 ms');
  await tenant.set({ ...settings, timeoutSeconds: 20 });
  await through(3, (request) => (request.store(), new Reply(500)));
  await through(10, () => new Reply(503));

  // The older replica holds the lease, and is the one that is struck.
  for (const signal of ['SIGKILL', 'SIGKILL', 'SIGSTOP']) {
    const [holder] = replicas;
    const [pid] = await holder.children();
    await startReplica();
    await through(1, after(SLOW_MS), async () => {
      process.kill(holder.pid, signal);
      process.kill(pid, signal);
    }).finally(
      () => signal === 'SIGSTOP' && [pid, holder.pid].forEach((each) => process.kill(each, 'SIGCONT')),
    );
    if (signal === 'SIGKILL') replicas.delete(holder);
    // Its batch was never confirmed, so it came again.
    const slow = backend.requests.items.findLastIndex(
      ({ at }, index, all) => all[index + 1]?.at - at >= SLOW_MS,
    );
    expect(backend.requests.items[slow + 1].body).toBe(backend.requests.items[slow].body);
  }
  await through(3, storeAndConfirm);

  const ledger = await stopDriving();
  await expect.poll(() => instance.settled(), PATIENT).toBeDefined();
  await tenant.drained(PATIENT);
  expect(tenant.stored()).toEqual(asLines(modelWindows(ledger)));
  expect(backend.faults).toEqual([]);

  const { sent } = await tenant.status();
  await instance.json('groups', 'reset', 'backend-sync', '--to-earliest', '--execute');
  await instance.settled();
  expect(await tenant.status()).toMatchObject({ backlog: 0, dropped: 0, sent });
  expect(await instance.json('dlq', 'list', 'backend-sync')).toEqual([]);
});
