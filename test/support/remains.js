import { readdirSync, readFileSync } from 'node:fs';
import { BSON } from 'mongodb';
import { Cluster } from '../../dist/sdk/kafka/cluster.js';
import { offsetsAt } from '../../dist/sdk/kafka/offsets.js';
import { read } from '../../dist/sdk/kafka/reader.js';
import { collect } from '../../dist/sdk/stage/compacted.js';
import { openMongo } from '../../dist/services/base/mongo.js';

const SERVICES = new URL('../../services/', import.meta.url);

/** Also those that MongoDB would create only at their first write. */
export const collectionsInSource = () =>
  readdirSync(SERVICES, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => [
      ...readFileSync(new URL(file, SERVICES), 'utf8').matchAll(/\.collection(?:<.*>)?\(\s*'(\w+)'/g),
    ])
    .map(([, name]) => name);

/** Reads all that an instance keeps: every collection, and what no tombstone has removed from the side topics. */
export function openStores({ connection }) {
  const { mongo, db } = openMongo(connection.mongodbUri);
  const cluster = new Cluster({
    brokers: [connection.kafkaBrokers].flat(),
    sasl: { mechanism: 'plain', username: connection.kafkaUsername, password: connection.kafkaPassword },
    clientId: 'remains',
    prefix: '',
  });

  async function inCollection({ name }) {
    const documents = await db.collection(name).find().toArray();
    return documents.map((each) => ({
      place: name,
      id: each._id,
      text: BSON.serialize(each).toString('latin1'),
    }));
  }
  async function inTopic(topic) {
    const until = await offsetsAt(cluster, topic, 'latest');
    const chunks = read(cluster.settings, { topic, from: until.map((_end, each) => [each, 0]), until });
    const present = await collect(chunks, ({ id, envelope: { key, value }, progress }) => ({
      place: topic.replace('milepost.', ''),
      id,
      text: `${key} ${value} ${progress.error}`,
    }));
    return [...present.values()];
  }

  return {
    db,
    async everything() {
      const topics = [...(await cluster.describe([])).topics.keys()].filter((name) =>
        /\.(retry|dlq)$/.test(name),
      );
      const collections = await db.listCollections().toArray();
      return (await Promise.all([...collections.map(inCollection), ...topics.map(inTopic)])).flat();
    },
    close: () => Promise.all([mongo.close(), cluster.close()]),
  };
}

export const holding = (entries, ...markers) =>
  entries.filter(({ text }) => markers.some((marker) => text.toLowerCase().includes(marker.toLowerCase())));

export const placesOf = (entries) => [...new Set(entries.map(({ place }) => place))].sort();
