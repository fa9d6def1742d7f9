import assert from 'node:assert/strict';
import { join } from 'node:path';
import { freePort } from '../../infra/ports.ts';
import { startInstance } from '../support/instance.js';
import { launch } from '../support/processes.js';
import { drives } from './drives.js';
import { load } from './load.js';
import { median, note, ratio } from './measure.js';
import { createTopic } from './peers/kafkajs.js';

const BATCH = 100;
const RUNS = 3;

const post = (body) => ['POST', '/v1/locations', body];
const inBatches = (all) =>
  Array.from({ length: all.length / BATCH }, (_none, index) =>
    post(all.slice(index * BATCH, (index + 1) * BATCH)),
  );

export default async function ingest(defer) {
  // Neither side has a consumer running.
  const instance = await startInstance({ args: ['--run', 'api'] });
  defer(instance.remove);
  const { connection, dataDir: workDir } = instance;
  const { key } = await instance.tenant();
  const peer = { connection, topic: 'milepost.peer', port: await freePort() };
  await createTopic(connection, peer.topic);
  const app = await launch([join(import.meta.dirname, 'peers/express-ingest.js')], /ready/, {
    env: { PEER: JSON.stringify(peer) },
  });
  defer(app.stop);

  const positions = (shape) =>
    [...drives(shape)].flat().map(({ slot, at, ...rest }) => ({ ...rest, at: new Date(at) }));
  const interleaved = positions({ trucks: 10_000, slots: 2 });
  const byTruck = positions({ trucks: 200, slots: BATCH }).sort((one, other) =>
    one.truck.localeCompare(other.truck),
  );
  const written = async (topic) =>
    (await instance.admin.all('/v1/ops/topics')).find(({ name }) => name === topic).written;

  const sides = {
    express: {
      url: `http://127.0.0.1:${peer.port}`,
      topic: 'peer',
      requests: interleaved.map(post),
      records: 1,
      points: 1,
    },
    single: { requests: interleaved.map(post), records: 1, points: 1 },
    'batches of 100 trucks': { requests: inBatches(interleaved), records: BATCH, points: BATCH },
    'batches of one truck': { requests: inBatches(byTruck), records: 1, points: BATCH },
  };
  const rates = Object.fromEntries(Object.keys(sides).map((name) => [name, []]));
  for (let run = 0; run <= RUNS; run++) {
    for (const [
      name,
      { url = instance.url, topic = 'locations', requests, records, points },
    ] of Object.entries(sides)) {
      const before = await written(topic);
      const result = await load({ url, key, requests, seconds: 5, workDir });
      assert.ok(
        (await written(topic)) - before >= result.requests * records,
        `${name} acknowledged more than Kafka holds`,
      );
      // The first round warms up.
      if (run > 0) rates[name].push(note(name, result.rate * points, 'points/s'));
    }
  }

  const figures = Object.fromEntries(Object.entries(rates).map(([name, each]) => [name, median(each)]));
  return {
    ratios: {
      express: ratio(figures.single / figures.express, 4),
      batches: ratio(figures['batches of one truck'] / figures.single, 10),
      'batches-of-many-trucks': ratio(figures['batches of 100 trucks'] / figures.single, 10),
    },
    figures,
  };
}
