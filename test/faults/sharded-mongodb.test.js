import { expect, onTestFinished, test } from 'vitest';
import { SHARD_KEYS } from '../../services/cli/shard-keys.ts';
import { doctorOn, expectJobsToWork, instanceOn } from '../support/clusters/checks.js';
import { startShardedCluster } from '../support/clusters/mongodb.js';
import { withMongodb } from '../support/local-stores.js';
import { milepost } from '../support/processes.js';
import { testFolder } from '../support/test-folder.js';

/** Splits a collection at its middle document, and moves the upper half to the other shard. */
async function spread(db, name, key) {
  const keys = await db.collection(name).find({}, { projection: key, sort: key }).toArray();
  if (keys.length === 0) return;
  const min = Object.fromEntries(Object.keys(key).map((field) => [field, keys[keys.length >> 1][field]]));
  await db.admin().command({ moveRange: `milepost.${name}`, min, toShard: 'second' });
}

test('the jobs run on a sharded MongoDB, with their data on both shards', async () => {
  const mongodb = await startShardedCluster(testFolder());
  onTestFinished(mongodb.stop);
  const asAdmin = (use) => withMongodb(mongodb.uriOf('admin'), use);
  const shard = (user) => milepost(['shard', '--json'], { env: { MONGODB_URI: mongodb.uriOf(user) } });
  await asAdmin((db) => db.admin().command({ enableSharding: 'milepost', primaryShard: 'config' }));
  expect((await shard('admin')).stderr).toMatch(/start Milepost once first/);

  const instance = await instanceOn(mongodb.env);
  const doctor = () => doctorOn({}, ['--data', instance.dataDir]);
  expect((await doctor()).warnings).toMatch(/On one shard only: history.*milepost shard/);
  expect((await shard('milepost')).stderr).toMatch(/clusterManager/);
  for (let times = 0; times < 2; times++)
    expect(await shard('admin')).toMatchObject({ exitCode: 0, stderr: '' });

  await expectJobsToWork(instance, () =>
    asAdmin(async (db) => {
      for (const [name, key] of Object.entries(SHARD_KEYS)) await spread(db, name, key);
    }),
  );
  await asAdmin(async (db) => {
    for (const name of ['history', 'trucks', 'recipients', 'inbox', 'outcomes']) {
      const shards = await db
        .collection(name)
        .aggregate([{ $collStats: { count: {} } }])
        .toArray();
      expect(
        shards.filter(({ count }) => count > 0),
        name,
      ).toHaveLength(2);
    }
  });
  const { failures, stateOf } = await doctor();
  expect([failures, stateOf('shards', 'mongodb')]).toEqual(['', 'ok']);

  // A start must take the collections as they now are.
  await (await instance.run(['history'])).stop();
});
