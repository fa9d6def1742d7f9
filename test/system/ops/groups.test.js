import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { PermanentError } from '../../../dist/sdk/index.js';
import { attach } from '../../support/instance.js';
import { otherClient, range, workbench } from '../../support/stages.js';

const instance = attach(inject('dataDir'));
const { cli, json } = instance;

test('dead letters are listed, shown, replayed and discarded', async () => {
  const { group, send, run, report } = await workbench(instance);
  const seen = [];
  let broken = true;
  await send(range(4));
  await run({
    handle: ({ n }) => (broken ? Promise.reject(new PermanentError(n % 2 ? 'odd' : 'even')) : seen.push(n)),
  });
  await expect.poll(report).toMatchObject({ deadLetters: 4 });
  broken = false;

  const odd = await json('dlq', 'list', group, '--error', 'odd');
  expect(odd.map(({ value }) => value.n).sort()).toEqual([1, 3]);
  expect(await json('dlq', 'show', group, odd[0].id)).toEqual(odd[0]);
  expect(await json('dlq', 'discard', group, '--all', '--dry-run')).toMatchObject({ count: 4 });
  await json('dlq', 'discard', group, '--error', 'odd');
  await json('dlq', 'replay', group, '--all');
  await expect.poll(report).toMatchObject({ deadLetters: 0, waiting: 0 });
  expect(seen.sort()).toEqual([0, 2]);
});

test('a running group is reset live, and a paused one stays paused through reset and undo', async () => {
  const { group, kafkaTopic, send, run, report } = await workbench(instance);
  const seen = [];
  await send(range(10));
  const stage = await run({ handle: ({ n }) => seen.push(n) });
  await expect.poll(report).toMatchObject({ lag: 0 });

  const dryRun = await json('groups', 'reset', group, '--shift-by', '-99');
  expect(dryRun).toMatchObject({ executed: false, reread: 10, moves: [{ to: 0, clampedFrom: -89 }] });
  await json('groups', 'reset', group, '--to-offset', '8', '--execute');
  await expect.poll(() => seen).toEqual([...range(10), 8, 9]);

  await json('groups', 'pause', group);
  const { stdout } = await cli('groups', 'reset', group, '--to-offset', '3', '--export');
  expect(stdout).toBe(`${kafkaTopic},0,3`);
  const file = join(instance.dataDir, `${group}.csv`);
  await writeFile(file, stdout);
  await json('groups', 'reset', group, '--from-file', file, '--execute');
  expect(await json('groups', 'describe', group)).toMatchObject({ rating: 'PAUSED', lag: 7 });
  await json('groups', 'undo', group);
  await json('groups', 'resume', group);
  await send([10]);
  await expect.poll(() => seen).toEqual([...range(10), 8, 9, 10]);

  await stage.stop();
  await json('groups', 'delete', group);
  expect((await cli('groups', 'reset', group, '--to-earliest')).exitCode).toBe(1);
});

test('a time without a zone is refused', async () => {
  const { exitCode, stderr } = await cli(
    'groups',
    'reset',
    'history',
    '--to-datetime',
    '2027-01-01T00:00:00',
  );
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/zone/)]);
});

test("another client's active group is refused, with its members named", async () => {
  const { group, topic, kafkaTopic } = await workbench(instance);
  const consumer = await otherClient(instance, 'consumer', { groupId: group, maxWaitTimeInMs: 100 });
  await consumer.subscribe({ topic: kafkaTopic });
  await consumer.run({ eachMessage: async () => {} });
  const { exitCode, stderr } = await cli(
    'groups',
    'reset',
    group,
    '--topic',
    topic.name,
    '--to-earliest',
    '--execute',
  );
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('other-client on')]);
});

test('tail filters by key, and status shows the topic', async () => {
  const { topic, send } = await workbench(instance);
  await send(range(4), (n) => String(n % 2));
  expect(await json('tail', topic.name, '--key', '1')).toMatchObject([{ n: 1 }, { n: 3 }]);
  expect((await json('status')).topics).toContainEqual(
    expect.objectContaining({ name: topic.name, records: 4 }),
  );
});

test("tail writes one tenant's fixes as CSV", async () => {
  const [own, other] = [await instance.tenant(), await instance.tenant()];
  await other.api.post('/v1/locations', { truck: 'theirs', lat: 1, lon: 2 });
  await own.api.post('/v1/locations', { truck: '007', lat: 30.5, lon: 2 });
  const { stdout } = await cli('tail', 'locations', '--tenant', own.id, '--format', 'csv');
  expect(stdout.trim().split('\n')).toEqual([
    expect.stringContaining('lat'),
    expect.stringMatching(/007.*30\.5/),
  ]);
});

test('a name that Kafka would not take is not found', async () => {
  for (const name of [encodeURIComponent('a|b'), 'a'.repeat(300)])
    expect((await instance.admin.get(`/v1/ops/groups/${name}/dead-letters`)).status).toBe(404);
});
