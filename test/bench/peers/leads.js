// Verify, enrich, store and forward on BullMQ. Like Milepost, it has one process for requests and one for
// the other steps, and merges overlapping calls to its stores.
import { createHmac } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Queue, Worker } from 'bullmq';
import { MongoClient } from 'mongodb';
import { Pool } from 'undici';
import { findById } from '../../../dist/services/base/find-by-id.js';
import { merged } from '../../../dist/services/base/merged.js';
import { insertNew } from '../../../dist/services/base/mongo.js';
import { sameSecret } from '../../../dist/services/base/secrets.js';
import { signedHeaders } from '../../../dist/services/base/webhook-signing.js';

const { port, tuningPort, connection, mongodbUri, secret, partnerUrl, concurrency } = JSON.parse(
  process.env.PEER,
);

function queueOf(name) {
  const queue = new Queue(name, { connection, defaultJobOptions: { attempts: 10 } });
  return merged((leads) => queue.addBulk(leads.map((data) => ({ name, data, opts: { jobId: data._id } }))));
}

function serve() {
  const enrich = queueOf('enrich');
  createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
    const raw = await text(request);
    const signature = createHmac('sha256', secret).update(raw).digest('hex');
    if (!sameSecret(signature, request.headers['x-signature'] ?? '')) return response.writeHead(401).end();
    const { id, ...lead } = JSON.parse(raw);
    await enrich({ _id: id, ...lead, raw, at: Date.now() });
    response.writeHead(202).end();
  }).listen({ port, host: '127.0.0.1', backlog: 4096 }, () => console.log('ready'));
}

async function work() {
  const db = new MongoClient(mongodbUri, { writeConcern: { w: 'majority' } }).db('peer');
  const leads = db.collection('leads');
  await leads.createIndexes([
    { key: { dealer: 1, at: -1 } },
    { key: { ad: 1, at: -1 } },
    { key: { at: -1 } },
  ]);
  const findAd = findById(db.collection('ads'));
  const insert = merged((batch) => insertNew(leads, batch));
  const [store, forward] = ['store', 'forward'].map(queueOf);
  const partner = new Pool(partnerUrl);
  const keys = [Buffer.from(secret)];

  const steps = {
    async enrich(lead) {
      await store({ ...lead, details: await findAd(lead.ad) });
    },
    async store(lead) {
      await insert(lead);
      await forward(lead);
    },
    async forward(lead) {
      const body = JSON.stringify(lead);
      const headers = { 'content-type': 'application/json', ...signedHeaders(keys, lead._id, body) };
      const answer = await partner.request({ path: '/leads', method: 'POST', headers, body });
      await answer.body.dump();
      if (answer.statusCode >= 300) throw new Error(`The partner answered ${answer.statusCode}.`);
    },
  };
  const workers = Object.entries(steps).map(
    ([name, step]) => new Worker(name, ({ data }) => step(data), { connection, concurrency }),
  );
  await Promise.all(workers.map((worker) => worker.waitUntilReady()));
  // GET /N gives each step N handlers.
  createServer(({ url }, response) => {
    for (const worker of workers) worker.concurrency = Number(url.slice(1));
    response.end();
  }).listen(tuningPort, '127.0.0.1', () => console.log('ready'));
}

await { serve, work }[process.argv[2]]();
