import { rm } from 'node:fs/promises';
import kafkajs from 'kafkajs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { doctorOn, expectJobsToWork, instanceOn } from '../support/clusters/checks.js';
import { startKafkaCluster } from '../support/clusters/kafka.js';
import { startReplicaSet } from '../support/clusters/mongodb.js';
import { scratchFolder } from '../support/instance.js';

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
