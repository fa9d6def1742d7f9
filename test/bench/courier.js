import assert from 'node:assert/strict';
import { MongoClient } from 'mongodb';
import { startInstance } from '../support/instance.js';
import { median, note, ratio, secondsOf, tune, until, watchMemory } from './measure.js';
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
  /** The sides take turns, after a round that warms them up. */
  async function race(shape, runs, sides) {
    const rates = Object.keys(sides).map(() => []);
    for (let run = 0; run <= runs; run++)
      for (const [index, work] of Object.values(sides).entries())
        rates[index].push(await sinks.rate(shape, work));
    return Object.keys(sides).map((label, index) =>
      note(label, median(rates[index].slice(1)), 'deliveries/s'),
    );
  }

  const people = peopleOf(COUNT);
  const api = await tenantWith(people);
  const [atOnce, slow] = [{ count: COUNT }, { count: COUNT, delayMs: 50 }];
  const sms = broadcast(api, 'sms', COUNT);
  const onBullmq = () => bullmq.send(people, content.text);
  await sinks.rate(atOnce, onBullmq);
  const bullmqConcurrency = await tune('BullMQ', bullmq.setConcurrency, () => sinks.rate(atOnce, onBullmq));
  // As much warming as BullMQ has had.
  for (let run = 0; run < 4; run++) await sinks.rate(atOnce, sms);

  const [milepost, peer] = await race(atOnce, 3, {
    'Milepost, answers at once': sms,
    'BullMQ, answers at once': onBullmq,
  });
  const [milepostSlow, noQueueSlow] = await race(slow, 1, {
    'Milepost, answers in 50 ms': sms,
    'No queue, answers in 50 ms': () => withoutQueue(post, people, content.text),
  });
  const [milepostMail, nodemailer] = await race(atOnce, 1, {
    'Milepost, email': broadcast(api, 'email', COUNT),
    'Pooled nodemailer': () => bareNodemailer(sinks.smtpPort, people, content),
  });
  const figures = {
    milepost,
    bullmq: peer,
    bullmqConcurrency,
    milepostSlow,
    noQueueSlow,
    milepostMail,
    nodemailer,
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
