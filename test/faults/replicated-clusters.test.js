import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { doctorOn, expectJobsToWork, instanceOn, KEYS } from '../support/clusters/checks.js';
import { startKafkaCluster } from '../support/clusters/kafka.js';
import { startReplicaSet } from '../support/clusters/mongodb.js';
import { apiOf, scratchFolder } from '../support/instance.js';
import { milepost } from '../support/processes.js';

let dir, kafka, mongodb;
beforeAll(async () => {
  dir = await scratchFolder();
  mongodb = await startReplicaSet(dir, { size: 3 });
  kafka = await startKafkaCluster(dir, { size: 3 });
});
afterAll(async () => {
  await Promise.all([kafka?.stop(), mongodb?.stop()]);
  await rm(dir, { recursive: true, force: true });
});

test('a first start while one of three brokers is down makes three replicas, of which two acknowledge', async () => {
  const [first, , third] = kafka.brokers;
  await third.stop();
  // One address, so that only the cluster can tell of the third broker.
  const env = { KAFKA_BROKERS: first.address, ...mongodb.env };
  const instance = await instanceOn(env);
  await expectJobsToWork(instance, async () => {
    await (await mongodb.primary()).stop();
    await expect.poll(async () => (await instance.admin.get('/v1/tenants')).status).toBe(200);
  });
  expect(await doctorOn(env)).toMatchObject({
    failures: '',
    warnings: expect.stringMatching(/A replica is out of sync/),
  });

  await third.start();
  await kafka.withAdmin(async (admin) => {
    const { topics } = await admin.fetchTopicMetadata();
    expect(
      new Set(topics.flatMap(({ partitions }) => partitions.map(({ replicas }) => replicas.length))),
    ).toEqual(new Set([3]));
    const own = topics.filter(({ name }) => name.startsWith('milepost.'));
    const { resources } = await admin.describeConfigs({
      resources: own.map(({ name }) => ({
        type: kafkajs.ConfigResourceTypes.TOPIC,
        name,
        configNames: ['min.insync.replicas'],
      })),
    });
    expect(new Set(resources.map(({ configEntries }) => configEntries[0].configValue))).toEqual(
      new Set(['2']),
    );
  });
  await expect
    .poll(async () => (await doctorOn(env)).stateOf('topics', 'kafka'), { timeout: 180_000 })
    .toBe('ok');
});

// The test above has left one member of the replica set down.
test('an instance moves from one machine to the clusters by a backup, and can be backed up there', async () => {
  const [file, again] = ['moved.gz', 'again.gz'].map((name) => join(dir, name));
  const prefix = { KAFKA_PREFIX: 'moved.' };
  const env = {
    ...kafka.env,
    ...prefix,
    MONGODB_URI: mongodb.uriOf('admin').replace('/milepost?', '/moved?'),
  };
  async function succeed(args, settings) {
    const { exitCode, stderr, stdout } = await milepost([...args, '--json'], {
      env: { ...KEYS, ...settings },
    });
    expect(exitCode, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  const first = await instanceOn(prefix);
  const { leads, partner } = await expectJobsToWork(first);
  const exportsOf = ({ url }) =>
    Promise.all(
      ['/v1/export?format=csv', '/v1/leads/export'].map(
        async (path) => (await apiOf(url, leads.key).get(path)).body,
      ),
    );
  const before = await exportsOf(first);
  await succeed(['backup', file, '--all-events', '--data', first.dataDir], prefix);
  await first.up.stop();

  await succeed(['restore', file], env);
  const second = await instanceOn(env);
  await second.json('groups', 'reset', 'webhook-send', '--to-earliest', '--execute');
  expect(await second.settled()).toMatchObject({ waiting: 0, deadLetters: 0 });
  expect(await exportsOf(second)).toEqual(before);
  expect(partner.requests).toHaveLength(2);

  await succeed(['backup', again], env);
  await succeed(['restore', again, '--check'], env);
});
