import assert from 'node:assert/strict';
import { join } from 'node:path';
import { topics } from 'milepost';
import { freePort } from '../../infra/ports.ts';
import { apiOf } from '../support/instance.js';
import { launch } from '../support/processes.js';
import { drives, untilRead } from './drives.js';
import { load } from './load.js';
import { median, note } from './measure.js';

const TRUCKS = 1000;
const SLOTS = 1440;
const RUNS = 3;

/** Full windows a second over HTTP, from Milepost and from a time-series collection. */
export async function measureWindows({ instance, client, mongo }, defer) {
  const { id: tenant, key } = await instance.tenant();
  const peer = { ...instance.connection, database: 'peer', collection: 'points', port: await freePort() };
  // The coarsest granularity, filled truck by truck, puts a window in the fewest buckets.
  const points = await mongo.db(peer.database).createCollection(peer.collection, {
    timeseries: { timeField: 'at', metaField: 'truck', granularity: 'hours' },
  });
  await points.createIndex({ truck: 1, at: 1 });

  const producer = client.producer();
  const trucks = Array.from({ length: TRUCKS }, (_none, number) => `truck-${number}`);
  for (const [seed, truck] of trucks.entries()) {
    const fixes = [...drives({ trucks: 1, slots: SLOTS, seed })].map(([{ truck, slot, ...fix }]) => fix);
    await producer.send(topics.locations, { tenant, truck, fixes });
    await points.insertMany(fixes.map((fix) => ({ ...fix, truck, at: new Date(fix.at) })));
  }
  await untilRead(client, 'history');

  const app = await launch([join(import.meta.dirname, 'peers/express-time-series.js')], /ready/, {
    env: { PEER: JSON.stringify(peer) },
  });
  defer(app.stop);
  const urls = { Milepost: instance.url, 'time-series': `http://127.0.0.1:${peer.port}` };
  const paths = trucks.map((truck) => `/v1/trucks/${truck}/history`);
  for (const path of paths) {
    const [ours, theirs] = await Promise.all(Object.values(urls).map((url) => apiOf(url, key).get(path)));
    assert.equal(ours.body.points.length, SLOTS);
    // Flagging jumps is work that only Milepost does.
    const unflagged = ours.body.points.map(({ jump, ...point }) => point);
    assert.deepEqual(unflagged, theirs.body.points);
  }

  const rates = { Milepost: [], 'time-series': [] };
  const requests = paths.map((path) => ['GET', path]);
  for (let run = 0; run < RUNS; run++) {
    for (const [name, url] of Object.entries(urls)) {
      const { rate } = await load({
        url,
        key,
        requests,
        seconds: 5,
        connections: 16,
        workDir: instance.dataDir,
      });
      rates[name].push(note(`${name}, full windows`, rate, 'reads/s'));
    }
  }
  return { milepost: median(rates.Milepost), timeSeries: median(rates['time-series']) };
}
