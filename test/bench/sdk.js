import assert from 'node:assert/strict';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { connect, topics } from 'milepost';
import { startInstance, uniqueName } from '../support/instance.js';
import { median, note, ratio } from './measure.js';

const RUNS = 3;
const EVENTS = 1_500_000;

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
      env: { BENCH: JSON.stringify({ connection, side, topic, events, group: uniqueName('group') }) },
      nodeOptions: [],
    });
    const { written } = (await instance.admin.all('/v1/ops/topics')).find(({ name }) => name === topic);
    assert.equal(written, events, `${label} did not store every event once`);
    return note(label, Number(stdout), 'events/s');
  }

  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    const [single, kafkajs, batches, platformatic] = [...'abcd'].map((topic) => topic + run);
    runs.push({
      single: await measure('Milepost, one event a call', 'milepostSingle', single, 300_000),
      kafkajs: await measure('kafkajs with the registry client', 'kafkajsSingle', kafkajs, 60_000),
      batches: await measure('Milepost, batches', 'milepostBatches', batches, EVENTS),
      platformatic: await measure(
        '@platformatic/kafka, batches',
        'platformaticBatches',
        platformatic,
        EVENTS,
      ),
      stage: await measure('Milepost, an empty handler', 'milepostConsumer', batches, EVENTS),
      bare: await measure('kafkajs and avsc, reading alone', 'bareConsumer', batches, EVENTS),
    });
  }
  const figures = Object.fromEntries(
    Object.keys(runs[0]).map((side) => [side, median(runs.map((run) => run[side]))]),
  );
  return {
    ratios: {
      kafkajs: ratio(figures.single / figures.kafkajs, 5),
      platformatic: ratio(figures.batches / figures.platformatic, 1),
      bare: ratio(figures.stage / figures.bare, 0.8),
    },
    figures,
  };
}
