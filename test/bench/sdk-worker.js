// Runs one side of the SDK benchmark, and prints its events a second.
import { randomUUID } from 'node:crypto';
import { SchemaRegistry } from '@kafkajs/confluent-schema-registry';
import { Producer } from '@platformatic/kafka';
import avro from 'avsc';
import { connect, defineStage, topics } from 'milepost';
import { Registry } from 'prom-client';
import { drives } from './drives.js';
import { kafkaAccess, kafkajs, kafkajsProducer } from './peers/kafkajs.js';

const { side, connection, topic: name, events, group } = JSON.parse(process.env.BENCH);
const [topic, kafkaTopic] = [{ ...topics.locations, name }, `milepost.${name}`];
const type = avro.Type.forSchema(JSON.parse(topic.schema));
const [fixes] = drives({ trucks: 10_000, slots: 1 });

let made = 0;
function nextEvent() {
  const { truck, at, lat, lon, speed, heading } = fixes[made++ % fixes.length];
  const fix = { at, lat, lon, speed, heading, accuracy: null };
  return { id: randomUUID(), tenant: 'tenant', truck, fixes: [fix], imported: false };
}

let done = 0;
let warm;
function count(more) {
  done += more;
  if (done >= events / 10) warm ??= { done, at: performance.now() };
  if (done < events) return;
  console.log((done - warm.done) / ((performance.now() - warm.at) / 1000));
  process.exit(0);
}

function sendAll({ callers, size }, send) {
  Array.from({ length: callers }, async () => {
    while (made < events) {
      await send(Array.from({ length: size }, nextEvent));
      count(size);
    }
  });
}
const SINGLE = { callers: 256, size: 1 };
const BATCHES = { callers: 4, size: 1000 };

async function openRegistry() {
  const auth = { username: 'key', password: connection.adminKey };
  const registry = new SchemaRegistry({ host: connection.schemaRegistryUrl, auth });
  return { registry, schemaId: await registry.getLatestSchemaId(`${kafkaTopic}-value`) };
}

const sides = {
  milepostSingle() {
    const producer = connect(connection).producer();
    sendAll(SINGLE, ([event]) => producer.send(topic, event));
  },
  async kafkajsSingle() {
    const [producer, { registry, schemaId }] = [await kafkajsProducer(connection), await openRegistry()];
    sendAll(SINGLE, async ([event]) => {
      const message = { key: topic.key(event), value: await registry.encode(schemaId, event) };
      await producer.send({ topic: kafkaTopic, acks: -1, messages: [message] });
    });
  },
  milepostBatches() {
    const producer = connect(connection).producer();
    sendAll(BATCHES, (batch) => producer.sendAll(topic, batch));
  },
  async platformaticBatches() {
    const { brokers, ...login } = kafkaAccess(connection);
    const sasl = { mechanism: 'PLAIN', ...login };
    const producer = new Producer({ clientId: 'peer', bootstrapBrokers: brokers, sasl, acks: -1 });
    const scratch = Buffer.alloc(1000);
    scratch.writeInt32BE((await openRegistry()).schemaId, 1);
    const toMessage = (event) => ({
      topic: kafkaTopic,
      key: Buffer.from(topic.key(event)),
      value: Buffer.from(scratch.subarray(0, type.encode(event, scratch, 5))),
    });
    sendAll(BATCHES, (batch) => producer.send({ messages: batch.map(toMessage) }));
  },
  milepostConsumer: () =>
    connect({ ...connection, metrics: new Registry() }).run(
      defineStage({ name: group, from: topic, handle: () => count(1) }),
    ),
  async bareConsumer() {
    const consumer = kafkajs(connection).consumer({ groupId: group });
    await consumer.subscribe({ topic: kafkaTopic, fromBeginning: true });
    await consumer.run({
      async eachBatch({ batch }) {
        for (const { value } of batch.messages) type.decode(value, 5);
        count(batch.messages.length);
      },
    });
  },
};
await sides[side]();
