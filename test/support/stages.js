import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { connect, defineStage, defineTopic } from '../../dist/sdk/index.js';
import { uniqueName } from './instance.js';

const FIELDS = [
  { name: 'id', type: 'string' },
  { name: 'key', type: 'string' },
  { name: 'n', type: 'int' },
];

export const numberTopic = (name, { partitions = 1, more = [] } = {}) =>
  defineTopic({
    name,
    partitions,
    schema: { type: 'record', name: 'Numbered', fields: [...FIELDS, ...more] },
    key: ({ key }) => key,
  });

export const range = (length) => Array.from({ length }, (_, index) => index);

/** A client, a topic of numbered events and a group name, all for the running test alone. */
export async function workbench({ connection }, { partitions } = {}) {
  function open(options) {
    const client = connect({ ...connection, log: pino({ level: 'silent' }), ...options });
    onTestFinished(() => client.close());
    return client;
  }
  const client = open();
  const topic = numberTopic(uniqueName('numbers'), { partitions });
  const group = uniqueName('group');
  await client.declare(topic);
  const producer = client.producer();
  const admin = await client.admin();

  return {
    open,
    client,
    admin,
    producer,
    topic,
    group,
    kafkaTopic: `milepost.${topic.name}`,
    send: (numbers, keyOf = String, to = topic) =>
      producer.sendAll(
        to,
        numbers.map((n) => ({ key: keyOf(n), n })),
      ),
    run: (definition, on = client) =>
      on.run(defineStage({ name: group, from: topic, retryUnitMs: 10, ...definition })),
    report: () => admin.groups.describe(group),
    deadLetters: async () => (await admin.deadLetters.list(group)).items.sort((a, b) => a.offset - b.offset),
  };
}

/** A connected `producer`, `consumer` or `admin` of plain kafkajs: somebody else's program. */
export async function otherClient({ connection }, kind, options) {
  const kafka = new Kafka({
    clientId: 'other-client',
    brokers: [connection.kafkaBrokers].flat(),
    sasl: { mechanism: 'plain', username: connection.kafkaUsername, password: connection.kafkaPassword },
    logLevel: logLevel.NOTHING,
  });
  const client = kafka[kind]({ createPartitioner: Partitioners.DefaultPartitioner, ...options });
  await client.connect();
  onTestFinished(() => client.disconnect());
  return client;
}
