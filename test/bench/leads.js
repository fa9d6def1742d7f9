import assert from 'node:assert/strict';
import { join } from 'node:path';
import { MongoClient } from 'mongodb';
import { freePort } from '../../infra/ports.ts';
import { startInstance } from '../support/instance.js';
import { launch } from '../support/processes.js';
import { median, note, ratio, secondsOf, seeded, tune } from './measure.js';
import { startRedis } from './peers/redis.js';
import { signedLoad } from './signed-load.js';
import { startSinks } from './sinks.js';

const DEALERS = 10_000;
const ADS_EACH = 3;
const LEADS = 24_000;
const HEALTHY_PARTNERS = 3;
const RUNS = 3;
const CONCURRENCY = 256;
const SECRET = 'the secret of the benchmark';

const random = seeded(6);
const below = (limit) => Math.floor(random() * limit);
const range = (length) => Array.from({ length }, (_none, index) => index);

const ads = range(DEALERS * ADS_EACH).map((index) => ({
  id: `ad-${index}`,
  dealer: `dealer-${Math.floor(index / ADS_EACH)}`,
  title: `A well-kept car, number ${index}`,
  make: `make-${below(5)}`,
  model: `model-${below(4)}`,
  year: 2016 + below(9),
  price: 8000 + below(20_000),
}));

const leadsOf = (run, count) =>
  range(count).map((index) => {
    const { id: ad, dealer } = ads[below(ads.length)];
    const name = `buyer-${run}-${index}`;
    const buyer = { name, email: `${name}@example.com`, phone: `+316${10_000_000 + below(9e6)}` };
    return {
      id: `lead-${run}-${index}`,
      dealer,
      ad,
      ...buyer,
      text: 'Is this car still for sale? I could come on Saturday.',
    };
  });

export default async function leads(defer) {
  const sinks = await startSinks();
  defer(sinks.stop);
  const instance = await startInstance({ env: { MILEPOST_ALLOW_HOSTS: '127.0.0.1' } });
  defer(instance.remove);
  const mongo = await new MongoClient(instance.connection.mongodbUri).connect();
  defer(() => mongo.close());

  async function milepostWith(paths) {
    const { id, api } = await instance.tenant();
    await api.put(
      '/v1/dealers',
      range(DEALERS).map((index) => ({ id: `dealer-${index}` })),
    );
    assert.equal((await api.put('/v1/ads', ads)).body.accepted, ads.length);
    for (const path of paths)
      await api.post('/v1/partners', { name: path, url: `${sinks.url}/${path}`, concurrency: CONCURRENCY });
    return {
      url: (await api.post('/v1/lead-sources', { name: 'market', secret: SECRET })).body.url,
      partners: paths.filter((path) => path !== 'dead').length,
      stored: () =>
        mongo.db('milepost').collection('leads').countDocuments({ tenant: id, enrichment: 'found' }),
    };
  }

  /** Leads a second, from the first request until the last has reached every healthy partner. */
  async function rateOf({ url, partners, stored }, bodies) {
    const before = await stored();
    const rate = await sinks.rate({ count: bodies.length * partners }, signedLoad(url, SECRET, bodies));
    await instance.settled();
    assert.equal(await stored(), before + bodies.length);
    return rate / partners;
  }

  async function race(count, sides) {
    const rates = sides.map(() => []);
    for (let run = 0; run < RUNS; run++) {
      const bodies = leadsOf(run, count);
      for (const [index, side] of sides.entries()) rates[index].push(await rateOf(side, bodies));
    }
    return rates.map(median);
  }

  const [fewMs, manyMs] = await timeOverviews(instance);
  const figures = {
    fewMs: note('An overview among 1,000 dealers', fewMs, 'ms'),
    manyMs: note('An overview among 10,000 dealers', manyMs, 'ms'),
  };
  const ours = await milepostWith(['one']);
  const peer = await startPeer(instance, mongo, sinks, defer);
  // Both sides warm up on the leads with which BullMQ finds its best setting.
  let trials = 0;
  async function trial() {
    const bodies = leadsOf(`trial-${trials++}`, LEADS / 4);
    await rateOf(ours, bodies);
    return rateOf(peer, bodies);
  }
  await trial();
  figures.bullmqConcurrency = await tune('BullMQ', peer.setConcurrency, trial);
  const [milepost, bullmq] = await race(LEADS, [ours, peer]);
  figures.milepost = note('Milepost, one partner', milepost, 'leads/s');
  figures.bullmq = note('BullMQ, one partner', bullmq, 'leads/s');

  const healthy = range(HEALTHY_PARTNERS).map((index) => `healthy-${index}`);
  const [without, withDead] = await race(LEADS / HEALTHY_PARTNERS, [
    await milepostWith(healthy),
    await milepostWith([...healthy, 'dead']),
  ]);
  figures.healthy = note('Milepost, three partners', without, 'leads/s');
  figures.withDead = note('Milepost, three partners and a dead one', withDead, 'leads/s');

  return {
    ratios: {
      bullmq: ratio(milepost / bullmq, 2),
      overview: ratio(fewMs / manyMs, 0.5),
      'dead-partner': ratio(withDead / without, 0.9),
    },
    figures,
  };
}

async function startPeer({ dataDir, connection: { mongodbUri } }, mongo, sinks, defer) {
  const { connection, stop } = await startRedis(dataDir, 'always');
  defer(stop);
  const db = mongo.db('peer');
  await db.collection('ads').insertMany(ads.map(({ id, ...ad }) => ({ _id: id, ...ad })));
  const [port, tuningPort] = [await freePort(), await freePort()];
  const settings = {
    port,
    tuningPort,
    connection,
    mongodbUri,
    secret: SECRET,
    partnerUrl: sinks.url,
    concurrency: CONCURRENCY,
  };
  for (const role of ['serve', 'work']) {
    const env = { PEER: JSON.stringify(settings) };
    defer((await launch([join(import.meta.dirname, 'peers/leads.js'), role], /ready/, { env })).stop);
  }
  return {
    url: `http://127.0.0.1:${port}/leads`,
    partners: 1,
    setConcurrency: (concurrency) => fetch(`http://127.0.0.1:${tuningPort}/${concurrency}`),
    stored: () => db.collection('leads').countDocuments({ 'details.make': { $exists: true } }),
  };
}

/** The same dealers' overviews, before and after the other nine tenths come into the database. */
async function timeOverviews(instance) {
  const { api } = await instance.tenant();
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

  async function timeWith(added) {
    await api.put('/v1/ads', added);
    const totals = added.flatMap(({ id: ad, dealer }) => [
      { dealer, ad, at: daysAgo(28), views: 100 },
      { dealer, ad, at: daysAgo(1), views: 380 },
    ]);
    while (totals.length > 0)
      assert.equal((await api.post('/v1/ad-stats', totals.splice(0, 5000))).status, 202);
    await instance.settled(300);

    const times = [];
    for (const index of range(300)) {
      let body;
      times.push(
        await secondsOf(async () => ({ body } = await api.get(`/v1/dealers/dealer-${index}/stats`))),
      );
      assert.deepEqual(
        body.items.map(({ benchmark }) => benchmark.viewsPerDay),
        range(ADS_EACH).fill(10),
      );
    }
    return 1000 * median(times.slice(150)); // The first half warms up.
  }
  return [await timeWith(ads.slice(0, ads.length / 10)), await timeWith(ads.slice(ads.length / 10))];
}
