import assert from 'node:assert/strict';
import { MongoClient } from 'mongodb';
import { startInstance } from '../support/instance.js';
import { median, note, ratio, secondsOf, until, watchMemory } from './measure.js';
import { bareNodemailer, bullmqCourier, MAIL_CONNECTIONS, poster, withoutQueue } from './peers/courier.js';
import { startRedis } from './peers/redis.js';
import { startSinks } from './sinks.js';

const COUNT = 20_000;
const content = { subject: 'The depot is closed on Monday', text: 'Please load at the north gate instead.' };

const peopleOf = (length) =>
  Array.from({ length }, (_none, index) => ({
    id: `person-${index}`,
    email: `person-${index}@example.com`,
    phone: `+316${10_000_000 + index}`,
  }));

export default async function courier(defer) {
  const sinks = await startSinks();
  defer(sinks.stop);
  const env = {
    SMS_GATEWAY_URL: `${sinks.url}/send`,
    SMTP_URL: `smtp://127.0.0.1:${sinks.smtpPort}`,
    MAIL_FROM: 'depot@example.com',
    MAIL_CONNECTIONS: String(MAIL_CONNECTIONS),
  };
  const instance = await startInstance({ env });
  defer(instance.remove);
  const redis = await startRedis(instance.dataDir);
  defer(redis.stop);
  const post = poster(sinks.url);
  const bullmq = await bullmqCourier(redis.connection, post);
  defer(bullmq.close);

  async function tenantWith(people) {
    const { api } = await instance.tenant();
    for (let start = 0; start < people.length; start += COUNT)
      await api.put('/v1/recipients', people.slice(start, start + COUNT));
    return api;
  }
  const accepts = [];
  // From the request until every outcome is recorded.
  const broadcast = (api, channel, count) => async (arrived) => {
    let id;
    accepts.push(
      await secondsOf(
        async () =>
          ({ id } = (
            await api.post('/v1/messages', { to: { all: true }, ...content, channels: [channel] })
          ).body),
      ),
    );
    await arrived;
    await until(
      async () => (await api.get(`/v1/messages/${id}`)).body.channels[channel].sent === count,
      10,
      60_000,
    );
  };
  async function measure(label, shape, work, runs = 3) {
    const rates = [];
    for (let run = 0; run <= runs; run++) rates.push(await sinks.rate(shape, work));
    return note(label, median(rates.slice(1)), 'deliveries/s'); // The first run warms up.
  }

  const people = peopleOf(COUNT);
  const api = await tenantWith(people);
  const [atOnce, slow] = [{ count: COUNT }, { count: COUNT, delayMs: 50 }];
  const figures = {
    milepost: await measure('Milepost, answers at once', atOnce, broadcast(api, 'sms', COUNT)),
    bullmq: await measure('BullMQ, answers at once', atOnce, () => bullmq.send(people, content.text)),
    milepostSlow: await measure('Milepost, answers in 50 ms', slow, broadcast(api, 'sms', COUNT), 1),
    noQueueSlow: await measure(
      'No queue, answers in 50 ms',
      slow,
      () => withoutQueue(post, people, content.text),
      1,
    ),
    milepostMail: await measure('Milepost, email', atOnce, broadcast(api, 'email', COUNT), 1),
    nodemailer: await measure(
      'Pooled nodemailer',
      atOnce,
      () => bareNodemailer(sinks.smtpPort, people, content),
      1,
    ),
    acceptMs: note('Accepting the message', 1000 * median(accepts), 'ms'),
    insertMs: note('Inserting 20,000 rows', 1000 * (await timeInsert(instance, people)), 'ms'),
  };

  const large = await tenantWith(peopleOf(10 * COUNT));
  const peakMemory = watchMemory(await instance.up.children('milepost '));
  figures.large = note(
    'Milepost, 200,000 recipients',
    await sinks.rate({ count: 10 * COUNT }, broadcast(large, 'sms', 10 * COUNT)),
    'deliveries/s',
  );
  figures.peakMb = note('The largest process at its peak', await peakMemory(), 'MB');

  return {
    ratios: {
      bullmq: ratio(figures.milepost / figures.bullmq, 3),
      'no-queue': ratio(figures.milepostSlow / figures.noQueueSlow, 0.85),
      nodemailer: ratio(figures.milepostMail / figures.nodemailer, 0.9),
      accept: ratio(figures.insertMs / figures.acceptMs, 4),
      scale: ratio(figures.large / figures.milepost, 0.91),
    },
    figures,
  };
}

async function timeInsert({ connection }, people) {
  const mongo = await new MongoClient(connection.mongodbUri, { writeConcern: { w: 'majority' } }).connect();
  const rows = mongo.db('peer').collection('inbox');
  const times = [];
  for (let run = 0; run < 3; run++)
    times.push(
      await secondsOf(() => rows.insertMany(people.map(({ id }) => ({ recipient: id, ...content })))),
    );
  assert.equal(await rows.countDocuments(), 3 * COUNT);
  await mongo.close();
  return median(times);
}
