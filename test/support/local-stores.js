import { execa } from 'execa';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { MongoClient } from 'mongodb';
import { onTestFinished } from 'vitest';
import { startLocalStores } from '../../infra/local-stores.ts';

export { isRunning, pidOf, ps } from './processes.js';
export { testFolder as scratchFolder } from './test-folder.js';

/** Starts stores that are stopped after the test, and collects what they report. */
export async function startStores(dataDir, options) {
  const reports = [];
  const report = (message) => reports.push(message);
  const stores = await startLocalStores({ dataDir, kafka: true, mongodb: true, report, ...options });
  onTestFinished(stores.stop);
  return { ...stores, reports };
}

/** Starts stores in a process of its own, which prints `ready` and can be killed. */
export function startOwner(dataDir, options) {
  const script = `
    import { startLocalStores } from '${new URL('../../infra/local-stores.ts', import.meta.url)}';
    await startLocalStores({ ...${JSON.stringify({ dataDir, kafka: true, mongodb: true, ...options })}, report() {} });
    console.log('ready');
    setInterval(() => {}, 1000);`;
  const owner = execa(process.execPath, ['--import=tsx', '--input-type=module', '-e', script], {
    reject: false,
  });
  onTestFinished(() => void owner.kill('SIGKILL'));
  return owner;
}

export const kafkaClient = ({ brokers, username, password }, options) =>
  new Kafka({
    brokers,
    sasl: { mechanism: 'plain', username, password },
    logLevel: logLevel.NOTHING,
    ...options,
  });

export async function withKafka(client, use) {
  await client.connect();
  return use(client).finally(() => client.disconnect());
}

export async function withMongodb(uri, use) {
  const client = new MongoClient(uri);
  return use(client.db()).finally(() => client.close());
}

/** Adds one record to each store. */
export async function writeToBoth({ kafka, mongodbUri }) {
  await withKafka(kafkaClient(kafka).admin(), (admin) =>
    admin.createTopics({ topics: [{ topic: 'notes' }], waitForLeaders: false }),
  );
  const producer = kafkaClient(kafka).producer({
    createPartitioner: Partitioners.DefaultPartitioner,
    retry: { retries: 10 },
  });
  await withKafka(producer, () => producer.send({ topic: 'notes', messages: [{ value: 'kept' }] }));
  await withMongodb(mongodbUri, (db) =>
    db.collection('notes').insertOne({}, { writeConcern: { w: 'majority' } }),
  );
}

/** How many of those records each store holds. */
export async function countInBoth({ kafka, mongodbUri }) {
  const [{ high }] = await withKafka(kafkaClient(kafka).admin(), (admin) => admin.fetchTopicOffsets('notes'));
  return {
    kafka: Number(high),
    mongodb: await withMongodb(mongodbUri, (db) => db.collection('notes').countDocuments()),
  };
}
