// Runs one side of the stages benchmark, and prints its events a second.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import avro from 'avsc';
import { Worker } from 'bullmq';
import { connect, defineStage, topics } from 'milepost';
import { pino } from 'pino';
import { kafkajs } from './peers/kafkajs.js';

const { side, connection, redis, topic, events, failEvery } = JSON.parse(process.env.BENCH);
const CONCURRENCY = 1024;
const lastOfKey = new Map();
let handled = 0;
let start;

/** The same work on every side. An event's id is its number. */
async function work({ id, truck }, attempt = 1) {
  start ??= performance.now();
  await sleep(20);
  // 9,973 is prime, so the failures fall on all keys alike.
  if (failEvery && attempt === 1 && (id % 9973) % failEvery === 0) throw new Error('failing once');
  if (side !== 'bullmq') assert.ok(Number(id) > (lastOfKey.get(truck) ?? -1), 'out of order');
  lastOfKey.set(truck, Number(id));
  if (++handled < events) return;
  console.log(events / ((performance.now() - start) / 1000));
  process.exit(0);
}

if (side === 'milepost') {
  await connect({ ...connection, log: pino({ level: 'error' }) }).run(
    defineStage({
      name: `bench-${process.pid}`,
      from: { ...topics.locations, name: topic },
      concurrency: CONCURRENCY,
      handle: (event, { received }) => work(event, received.attempt),
    }),
  );
} else if (side === 'kafkajs') {
  const type = avro.Type.forSchema(JSON.parse(topics.locations.schema));
  const consumer = kafkajs(connection).consumer({ groupId: `bench-${process.pid}` });
  await consumer.subscribe({ topic: `milepost.${topic}`, fromBeginning: true });
  await consumer.run({
    partitionsConsumedConcurrently: 12,
    eachMessage: ({ message }) => work(type.decode(message.value, 5).value),
  });
} else {
  new Worker(topic, ({ data }) => work(data), {
    connection: redis,
    concurrency: CONCURRENCY,
    removeOnComplete: { count: 0 },
  });
}
