import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, topics } from 'milepost';
import { MongoClient } from 'mongodb';
import { Writer } from '../../sdk/kafka/writer.ts';
import { pointOf, truckOfBucket } from '../../services/fleet/history/documents.ts';
import { BUCKET_SLOTS } from '../../services/fleet/history/window.ts';
import { startInstance } from '../support/instance.js';
import { drives, SLOT_MS, slotNow, untilRead } from './drives.js';
import { note, ratio, until } from './measure.js';
import { oplogEnd, writesSince } from './oplog.js';
import { startConnect } from './peers/kafka-connect.js';
import { createTopic, kafkaAccess } from './peers/kafkajs.js';

const TRUCKS = 10_000;
const LOADS = {
  warm: { rate: 10_000, seconds: 10 },
  steady: { rate: 2000, seconds: 60 },
  burst: { rate: 30_000, seconds: 60 },
};
const TICK_MS = 10;

const slotsOf = ({ rate, seconds }) => (rate * seconds) / TRUCKS;
const SLOTS = Object.values(LOADS).reduce((sum, load) => sum + slotsOf(load), 0);
// Milepost's costliest slot is the first of a bucket. At any time of day, one falls amid the steady load.
const FIRST_SLOT =
  BUCKET_SLOTS * Math.floor((slotNow() - SLOTS) / BUCKET_SLOTS) -
  slotsOf(LOADS.warm) -
  slotsOf(LOADS.steady) / 2;

export default async function latency(defer) {
  const instance = await startInstance({ args: ['--run', 'api', 'history'] });
  defer(instance.remove);
  const mongo = new MongoClient(instance.connection.mongodbUri);
  defer(() => mongo.close());

  const milepost = await measure('Milepost', await milepostSide(instance, mongo, defer), mongo);
  const peer = await measure('Kafka Connect', await connectSide(instance, mongo, defer), mongo);
  return {
    ratios: {
      steady: ratio(peer.steady / milepost.steady, 1),
      burst: ratio(peer.burst / milepost.burst, 10),
    },
    figures: { milepost, connect: peer },
  };
}

/** Each load in turn, on the same trucks. A point's time of writing comes from the oplog, so that no poller slows a side. */
async function measure(label, side, mongo) {
  const rounds = drives({ trucks: TRUCKS, slots: SLOTS, first: FIRST_SLOT });
  const p99 = {};
  let sent = 0;
  for (const [name, { rate, seconds }] of Object.entries(LOADS)) {
    // So that no load meets the checkpoint of the one before.
    await mongo.db().admin().command({ fsync: 1 });
    const since = await oplogEnd(mongo);
    const [firstSlot, perTick] = [FIRST_SLOT + sent / TRUCKS, (rate * TICK_MS) / 1000];
    const startedAt = await sendEvenly(rounds, perTick, (seconds * 1000) / TICK_MS, side.send);
    await side.stored((sent += rate * seconds));

    const waits = new Float64Array(rate * seconds).fill(NaN);
    for await (const { id, fields, at } of writesSince(mongo, side.collection, since)) {
      for (const { truck, slot } of side.pointsOf(id, fields)) {
        const number = (slot - firstSlot) * TRUCKS + Number(truck.slice('truck-'.length));
        waits[number] = at - (startedAt + TICK_MS * Math.floor(number / perTick));
      }
    }
    assert.ok(!waits.includes(NaN), `${label} did not store every point`);
    if (name === 'warm') continue;
    note(`${label}, ${name}`, waits.sort()[waits.length / 2], 'ms at the median');
    p99[name] = note(`${label}, ${name}`, waits[Math.floor(0.99 * waits.length)], 'ms at p99');
  }
  return p99;
}

/** Keeps to the schedule whatever the answers do, and a point's wait counts from when it was due. */
async function sendEvenly(rounds, perTick, ticks, send) {
  const [sends, fixes, startedAt] = [[], [], Date.now()];
  for (let tick = 0; tick < ticks; tick++) {
    if (fixes.length < perTick) fixes.push(...rounds.next().value);
    const early = startedAt + tick * TICK_MS - Date.now();
    if (early > 0) await sleep(early);
    sends.push(send(fixes.splice(0, perTick)));
  }
  await Promise.all(sends);
  return startedAt;
}

async function milepostSide(instance, mongo, defer) {
  const client = connect(instance.connection);
  defer(() => client.close());
  const producer = client.producer({ tenant: (await instance.tenant()).id });
  return {
    collection: mongo.db().collection('history'),
    send: (fixes) =>
      producer
        .sendAll(
          topics.locations,
          fixes.map(({ truck, slot, ...fix }) => ({ truck, fixes: [fix] })),
        )
        .then(() => {}),
    stored: () => untilRead(client, 'history'),
    pointsOf: (id, { _id, ...slots }) =>
      Object.values(slots).map((stored) => ({
        truck: truckOfBucket(id),
        slot: Math.floor(pointOf(stored).at / SLOT_MS),
      })),
  };
}

// It gets Milepost's own writer, since a slower producer would take processor time from its sink.
async function connectSide({ connection, dataDir }, mongo, defer) {
  const [topic, collection] = ['peer.locations', mongo.db('peer').collection('points')];
  await createTopic(connection, topic);
  const kafka = kafkaAccess(connection);
  const worker = await startConnect({
    kafka,
    mongodbUri: connection.mongodbUri,
    workDir: join(dataDir, 'connect'),
  });
  defer(worker.stop);
  const sink = await worker.sink({
    name: 'live',
    topic,
    database: 'peer',
    collection: 'points',
    mode: 'upserts',
  });
  const { brokers, ...login } = kafka;
  const writer = new Writer({ brokers, sasl: { mechanism: 'plain', ...login }, clientId: 'peer' });
  defer(() => writer.close());

  return {
    collection,
    send: (fixes) =>
      writer.write(
        fixes.map((fix) => ({
          topic,
          key: Buffer.from(`tenant/${fix.truck}`),
          value: Buffer.from(JSON.stringify({ _id: `tenant/${fix.truck}/${fix.slot}`, ...fix })),
        })),
      ),
    stored: (count) =>
      until(async () => (await sink.check()) && (await collection.estimatedDocumentCount()) >= count, 500),
    pointsOf: (_id, point) => [point],
  };
}
