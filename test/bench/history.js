import assert from 'node:assert/strict';
import { join } from 'node:path';
import { MongoClient } from 'mongodb';
import { connect, topics } from 'milepost';
import { startInstance } from '../support/instance.js';
import { drives, sendDrives, untilRead } from './drives.js';
import { median, note, ratio, secondsOf, until, watchMemory } from './measure.js';
import { startConnect } from './peers/kafka-connect.js';
import { createTopic, kafkaAccess, kafkajsProducer } from './peers/kafkajs.js';

const TRUCKS = 10_000;
const SLOTS = 100;
const POINTS = TRUCKS * SLOTS;
const RUNS = 3;

export default async function history(defer) {
  const instance = await startInstance({ args: ['--run', 'api'] });
  defer(instance.remove);
  const mongo = new MongoClient(instance.connection.mongodbUri);
  defer(() => mongo.close());

  const milepost = await measureMilepost(instance, mongo.db(), defer);
  const peer = await measureConnect(instance, mongo.db('peer'), defer);
  return {
    ratios: {
      'connect-inserts': ratio(milepost.rate / peer.inserts, 2),
      'connect-upserts': ratio(milepost.rate / peer.upserts, 7),
    },
    figures: { ...milepost, connect: peer },
  };
}

async function measureMilepost(instance, db, defer) {
  const client = connect(instance.connection);
  defer(() => client.close());
  const producer = client.producer();
  const consumer = await instance.run(['history']);
  defer(consumer.stop);
  const peakMemory = watchMemory(await consumer.children());
  let stored = 0;

  async function drain(slots) {
    const tenant = await instance.tenant();
    await instance.admin.post('/v1/ops/groups/history/pause');
    await sendDrives(producer, topics.locations, tenant.id, drives({ trucks: TRUCKS, slots }));
    const seconds = await secondsOf(async () => {
      await instance.admin.post('/v1/ops/groups/history/resume');
      await untilRead(client, 'history');
    });
    stored += TRUCKS * slots;
    assert.equal(await countPoints(db), stored);
    return (TRUCKS * slots) / seconds;
  }

  await drain(SLOTS);
  const rates = [];
  for (let run = 0; run < RUNS; run++) rates.push(note('Milepost', await drain(SLOTS), 'points/s'));
  await db.admin().command({ fsync: 1 });
  const sizes = await Promise.all(['history', 'trucks'].map((name) => db.command({ collStats: name })));
  const bytesPerPoint = note(
    'Milepost on disk',
    sizes.reduce((sum, { totalSize }) => sum + totalSize, 0) / stored,
    'B/point',
  );
  const deepRate = note('Milepost, ten times the backlog', await drain(10 * SLOTS), 'points/s');
  const peakMb = note("Milepost's consumer at its peak", await peakMemory(), 'MB');
  await consumer.stop();
  return { rate: median(rates), deepRate, bytesPerPoint, peakMb };
}

async function countPoints(db) {
  const slots = { $subtract: [{ $size: { $objectToArray: '$$ROOT' } }, 1] };
  const [{ points }] = await db
    .collection('history')
    .aggregate([{ $group: { _id: null, points: { $sum: slots } } }])
    .toArray();
  return points;
}

async function measureConnect({ connection, dataDir }, db, defer) {
  const topic = 'peer.locations';
  await createTopic(connection, topic);
  const producer = await kafkajsProducer(connection);
  for (const round of drives({ trucks: TRUCKS, slots: SLOTS })) {
    const messages = round.map((fix) => ({
      key: `tenant/${fix.truck}`,
      value: JSON.stringify({ _id: `tenant/${fix.truck}/${fix.slot}`, tenant: 'tenant', ...fix }),
    }));
    for (let start = 0; start < TRUCKS; start += 2000)
      await producer.send({ topic, messages: messages.slice(start, start + 2000) });
  }
  await producer.disconnect();

  const worker = await startConnect({
    kafka: kafkaAccess(connection),
    mongodbUri: connection.mongodbUri,
    workDir: join(dataDir, 'connect'),
  });
  defer(worker.stop);
  let sinks = 0;

  // Timed from its first write, so that starting its tasks does not count against it.
  async function drain(mode, points = POINTS) {
    const name = `${mode}-${sinks++}`;
    const collection = db.collection(name);
    const sink = await worker.sink({ name, topic, database: db.databaseName, collection: name, mode });
    await until(async () => (await collection.estimatedDocumentCount()) > 0, 5);
    const seconds = await secondsOf(() =>
      until(async () => (await collection.estimatedDocumentCount()) >= points, 50),
    );
    await sink.remove();
    if (points === POINTS) assert.equal(await collection.countDocuments(), POINTS);
    await collection.drop();
    return points / seconds;
  }

  await drain('inserts');
  await drain('upserts', POINTS / 5);
  const inserts = [];
  for (let run = 0; run < RUNS; run++)
    inserts.push(note('Kafka Connect, inserts', await drain('inserts'), 'points/s'));
  return {
    inserts: median(inserts),
    upserts: note('Kafka Connect, upserts', await drain('upserts'), 'points/s'),
  };
}
