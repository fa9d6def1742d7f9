import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Partitioners } from 'kafkajs';
import { expect, onTestFinished, test } from 'vitest';
import {
  countInBoth,
  isRunning,
  kafkaClient,
  pidOf,
  ps,
  scratchFolder,
  startOwner,
  startStores,
  withKafka,
  withMongodb,
  writeToBoth,
} from '../support/local-stores.js';

const pids = (dir) => [pidOf(dir, 'kafka'), pidOf(dir, 'mongodb')];
const remembered = (dir) => JSON.parse(readFileSync(join(dir, 'stores.json'), 'utf8'));
const mode = (...path) => statSync(join(...path)).mode & 0o777;

test('the servers ask for passwords, which only the owner of the folder can read', async () => {
  const dir = scratchFolder();
  const { kafka, mongodbUri } = await startStores(dir);
  const { ports, kafkaPassword, mongodbPassword, mongodbKey } = remembered(dir);

  for (const port of [ports.kafka, ports['kafka-controller']]) {
    const access = { ...kafka, brokers: [`127.0.0.1:${port}`], password: 'wrong' };
    const admin = kafkaClient(access, { retry: { retries: 0 } }).admin();
    await expect(admin.connect().finally(admin.disconnect)).rejects.toThrow(/Invalid username or password/);
  }
  const anonymous = `mongodb://127.0.0.1:${ports.mongodb}/milepost`;
  await expect(withMongodb(anonymous, (db) => db.collection('notes').findOne())).rejects.toThrow(
    /requires authentication/,
  );
  expect(await withMongodb(mongodbUri, async (db) => db.databaseName)).toBe('milepost');

  expect(mode(dir)).toBe(0o700);
  expect(mode(dir, 'stores.json')).toBe(0o600);
  for (const name of readdirSync(join(dir, 'run'))) expect(mode(dir, 'run', name)).toBe(0o600);
  const logs = ['kafka', 'mongodb'].map((name) => readFileSync(join(dir, 'logs', `${name}.log`), 'utf8'));
  const visible = [...logs, ...pids(dir).map((pid) => ps(pid, 'args'))].join('\n');
  for (const secret of [kafkaPassword, mongodbPassword, mongodbKey]) expect(visible).not.toContain(secret);
});

test('two instances run side by side; each takes transactions and makes no topic unasked', async () => {
  const [one, other] = await Promise.all([startStores(scratchFolder()), startStores(scratchFolder())]);
  await Promise.all([writeToBoth(one), writeToBoth(other)]);
  await writeToBoth(other);
  expect(await countInBoth(one)).toEqual({ kafka: 1, mongodb: 1 });
  expect(await countInBoth(other)).toEqual({ kafka: 2, mongodb: 2 });

  const createPartitioner = Partitioners.DefaultPartitioner;
  const messages = [{ value: 'kept' }];
  await withKafka(
    kafkaClient(one.kafka).producer({ transactionalId: 'test', createPartitioner }),
    async (producer) => {
      const transaction = await producer.transaction();
      await transaction.send({ topic: 'notes', messages });
      await transaction.commit();
    },
  );
  // The record, and the marker of its commit.
  await expect.poll(() => countInBoth(one)).toMatchObject({ kafka: 3 });
  await withKafka(kafkaClient(one.kafka).producer({ createPartitioner, retry: { retries: 0 } }), (producer) =>
    expect(producer.send({ topic: 'unknown', messages })).rejects.toThrow(/does not host this topic/),
  );
});

test('data outlives restarts, on the same ports or, if those are taken, on new ones', async () => {
  const dir = scratchFolder();
  const first = await startStores(dir);
  await writeToBoth(first);
  await first.stop();

  const second = await startStores(dir);
  expect([second.kafka, second.mongodbUri]).toEqual([first.kafka, first.mongodbUri]);
  await second.stop();

  for (const port of Object.values(remembered(dir).ports)) {
    const squatter = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
    onTestFinished(() => void squatter.close());
    await once(squatter, 'listening');
  }
  const third = await startStores(dir);
  expect(third.kafka.brokers).not.toEqual(first.kafka.brokers);
  expect(third.mongodbUri).not.toBe(first.mongodbUri);
  expect(third.reports).toContainEqual(expect.stringMatching(/^Port \d+ is taken; mongodb moves to \d+/));
  await writeToBoth(third);
  expect(await countInBoth(third)).toEqual({ kafka: 2, mongodb: 2 });
});

test('after its owner was killed, a start ends the orphans; stop ends even suspended servers', async () => {
  const dir = scratchFolder();
  const owner = startOwner(dir);
  await once(owner.stdout, 'data');
  const orphans = pids(dir);
  for (const pid of orphans) process.kill(pid, 'SIGSTOP');
  owner.kill('SIGKILL');
  await owner;

  const stores = await startStores(dir);
  expect(orphans.filter(isRunning)).toEqual([]);
  const servers = pids(dir);
  // Each leads its own process group, out of the reach of Ctrl-C.
  expect(servers.map((pid) => Number(ps(pid, 'pgid')))).toEqual(servers);
  for (const pid of servers) process.kill(pid, 'SIGSTOP');
  await stores.stop();
  expect(servers.filter(isRunning)).toEqual([]);
});

test('an abort during the start leaves nothing running', async () => {
  const dir = scratchFolder();
  const abort = new AbortController();
  const starting = startStores(dir, { signal: abort.signal });
  await expect.poll(() => pids(dir)).toHaveLength(2);
  const servers = pids(dir);
  abort.abort(new Error('interrupted'));
  await expect(starting).rejects.toThrow('interrupted');
  expect(servers.filter(isRunning)).toEqual([]);
});

test('a server that cannot start says why, and takes the other one down', async () => {
  const dir = scratchFolder();
  writeFileSync(join(dir, 'kafka'), 'not a folder');
  const starting = startStores(dir);
  await expect.poll(() => existsSync(join(dir, 'mongodb.pid')), { interval: 5 }).toBe(true);
  const mongodb = pidOf(dir, 'mongodb');
  await expect(starting).rejects.toThrow(
    /Kafka did not start: it exited with status 1\. From .*kafka\.log:\n.*(ERROR|Exception)/,
  );
  expect(isRunning(mongodb)).toBe(false);
});
