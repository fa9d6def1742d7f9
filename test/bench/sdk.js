import assert from 'node:assert/strict';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { connect, topics } from 'milepost';
import { startInstance } from '../support/instance.js';
import { note, ratio } from './measure.js';

export default async function sdk(defer) {
  const instance = await startInstance({ args: ['--run', 'api'] });
  defer(instance.remove);
  const { connection } = instance;
  const client = connect(connection);
  defer(() => client.close());

  /** Each side has a process of its own. Its first tenth of the events warms it up, and is not timed. */
  async function measure(label, side, topic, events) {
    await client.declare({ ...topics.locations, name: topic });
    const { stdout } = await execaNode(join(import.meta.dirname, 'sdk-worker.js'), {
      env: { BENCH: JSON.stringify({ connection, side, topic, events }) },
      nodeOptions: [],
    });
    const { written } = (await instance.admin.all('/v1/ops/topics')).find(({ name }) => name === topic);
    assert.equal(written, events, `${label} did not store every event once`);
    return note(label, Number(stdout), 'events/s');
  }

  const figures = {
    single: await measure('Milepost, one event a call', 'milepostSingle', 'a', 500_000),
    kafkajs: await measure('kafkajs with the registry client', 'kafkajsSingle', 'b', 100_000),
    batches: await measure('Milepost, batches', 'milepostBatches', 'c', 2_000_000),
    platformatic: await measure('@platformatic/kafka, batches', 'platformaticBatches', 'd', 1_000_000),
    stage: await measure('Milepost, an empty handler', 'milepostConsumer', 'c', 2_000_000),
    bare: await measure('kafkajs and avsc, reading alone', 'bareConsumer', 'c', 2_000_000),
  };
  return {
    ratios: {
      kafkajs: ratio(figures.single / figures.kafkajs, 5),
      platformatic: ratio(figures.batches / figures.platformatic, 1),
      bare: ratio(figures.stage / figures.bare, 0.8),
    },
    figures,
  };
}
