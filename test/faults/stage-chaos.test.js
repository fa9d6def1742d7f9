import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startInstance } from '../support/instance.js';
import { launch, ROOT } from '../support/processes.js';
import { range, workbench } from '../support/stages.js';

const EVENTS = 100_000;
const KEYS = 2000;
let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.remove());

test('every event is settled, in the order of its key, while members join, leave and are killed', async () => {
  const { admin, topic, group, send, report } = await workbench(instance, { partitions: 12 });
  const notes = join(instance.dataDir, 'notes.txt');
  writeFileSync(notes, '');
  const lines = () => readFileSync(notes, 'utf8').split('\n').slice(0, -1);
  const env = { CHAOS: JSON.stringify({ connection: instance.connection, topic, group, notes }) };
  async function startMember() {
    const member = await launch([`${ROOT}test/support/chaos-member.js`], /joined/, { env });
    onTestFinished(() => member.stop('SIGKILL'));
    return member;
  }

  const members = [await startMember()];
  const signals = ['SIGKILL', 'SIGTERM', 'SIGKILL', 'SIGTERM'];
  const share = EVENTS / signals.length;
  for (const [round, signal] of signals.entries()) {
    members.push(await startMember());
    await send(
      range(share).map((n) => round * share + n),
      (n) => String(n % KEYS),
    );
    await expect.poll(() => lines().length).toBeGreaterThan((round + 0.2) * share);
    await members.shift().stop(signal);
  }
  await expect.poll(report, { interval: 500 }).toMatchObject({ lag: 0, waiting: 0 });

  const { items } = await admin.deadLetters.list(group, {}, { limit: EVENTS });
  const dead = new Set(items.map(({ value }) => value.n));
  const handled = new Set();
  const early = [];
  for (const [number, outcome] of lines().map((line) => line.split(' '))) {
    const n = Number(number);
    if (n >= KEYS && !handled.has(n - KEYS) && !dead.has(n - KEYS)) early.push(n);
    if (outcome === 'handled') handled.add(n);
  }
  expect(early).toEqual([]);
  expect(range(EVENTS).filter((n) => !handled.has(n) && !dead.has(n))).toEqual([]);
  expect(dead.size).toBeGreaterThan(0);
});

test('partitions that are added to a running stage are read', async () => {
  const { client, open, topic, run, report } = await workbench(instance);
  const seen = new Set();
  await run({ startAt: 'latest', handle: ({ n }) => seen.add(n) });
  await client.declare({ ...topic, partitions: 3 });
  await open()
    .producer()
    .sendAll(
      topic,
      range(30).map((n) => ({ key: String(n), n })),
    );
  await expect.poll(() => seen.size).toBe(30);
  expect((await report()).partitions).toHaveLength(3);
});
