import { join } from 'node:path';
import { Queue } from 'bullmq';
import { execaNode } from 'execa';
import { connect, topics } from 'milepost';
import { startInstance } from '../support/instance.js';
import { drives } from './drives.js';
import { note, ratio } from './measure.js';
import { startRedis } from './peers/redis.js';

const KEYS = 10_000;

/** The same stream for every side; a slower one gets a shorter stretch of it, so that each runs for some seconds. */
function* rounds(count) {
  let id = 0;
  for (const round of drives({ trucks: KEYS, slots: count })) {
    yield round.map(({ truck, slot, ...fix }) => ({
      id: String(id++),
      tenant: 'tenant',
      truck,
      fixes: [fix],
    }));
  }
}

export default async function stages(defer) {
  const instance = await startInstance({ args: ['--run', 'api'] });
  defer(instance.remove);
  const { connection } = instance;
  const redis = await startRedis(instance.dataDir);
  defer(redis.stop);

  const client = connect(connection);
  for (const [name, count] of [
    ['long', 100],
    ['short', 1],
  ]) {
    const topic = { ...topics.locations, name };
    await client.declare(topic);
    const producer = client.producer();
    for (const round of rounds(count)) await producer.sendAll(topic, round);
  }
  await client.close();

  async function measure(label, run) {
    const env = { BENCH: JSON.stringify({ connection, redis: redis.connection, ...run }) };
    const { stdout } = await execaNode(join(import.meta.dirname, 'stages-worker.js'), {
      env,
      nodeOptions: [],
    });
    return note(label, Number(stdout), 'events/s');
  }
  const milepost = await measure('Milepost', { side: 'milepost', topic: 'long', events: 100 * KEYS });
  const failing = await measure('Milepost, 1% failing once', {
    side: 'milepost',
    topic: 'long',
    events: 100 * KEYS,
    failEvery: 100,
  });
  const kafkajs = await measure('kafkajs eachMessage', { side: 'kafkajs', topic: 'short', events: KEYS });

  const queue = new Queue('jobs', { connection: redis.connection });
  for (const round of rounds(15)) await queue.addBulk(round.map((data) => ({ name: 'event', data })));
  await queue.close();
  const bullmq = await measure('BullMQ', { side: 'bullmq', topic: 'jobs', events: 15 * KEYS });

  return {
    ratios: {
      kafkajs: ratio(milepost / kafkajs, 60),
      bullmq: ratio(milepost / bullmq, 5),
      retries: ratio(failing / milepost, 0.8),
    },
    figures: { milepost, failing, kafkajs, bullmq },
  };
}
