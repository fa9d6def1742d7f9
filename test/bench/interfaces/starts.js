import { execFileSync } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { claimDataFolder } from '../../../infra/data-folder.ts';
import { startKafka } from '../../../infra/kafka.ts';
import { startShardedCluster } from '../../support/clusters/mongodb.js';
import { scratchFolder, startInstance } from '../../support/instance.js';
import { withMongodb } from '../../support/local-stores.js';
import { MILEPOST, milepost } from '../../support/processes.js';
import { median, note, secondsOf } from '../measure.js';

const START_ROUNDS = 2;
const HELP_ROUNDS = 21;

/** Kafka alone over `milepost up`, on the folder of a stopped instance, with the same Java and its flags. */
export async function timeStarts({ name, instance: { dataDir }, env, time }) {
  const [kafka, up] = [[], []];
  for (let round = 0; round < START_ROUNDS; round++) {
    let started;
    const start = () => time('milepost up', () => startInstance({ dataDir, env }));
    up.push(await secondsOf(async () => (started = await start())));
    await started.up.stop();

    const folder = await claimDataFolder(dataDir);
    const { signal } = new AbortController();
    kafka.push(await secondsOf(async () => (started = await startKafka(folder, () => {}, signal))));
    await started.stop().finally(folder.release);
  }
  return (
    note(`Kafka alone, ${name}`, Math.min(...kafka), 's') / note(`milepost up, ${name}`, Math.min(...up), 's')
  );
}

/** Node alone over `milepost --help`. The environment is empty: extra certificates would slow both alike. */
export async function timeHelp() {
  const sides = { 'node -e 0': ['-e', '0'], 'milepost --help': [MILEPOST, '--help'] };
  const samples = Object.values(sides).map(() => []);
  for (let round = 0; round < HELP_ROUNDS; round++)
    for (const [side, args] of Object.values(sides).entries())
      samples[side].push(await secondsOf(() => execFileSync(process.execPath, args, { env: {} })));
  const [node, help] = Object.keys(sides).map((label, side) =>
    note(label, 1000 * median(samples[side]), 'ms'),
  );
  return node / help;
}

/** It needs a sharded MongoDB, so it runs on empty collections, and once. */
export async function timeShard({ time }) {
  const folder = await scratchFolder();
  const cluster = await startShardedCluster(folder);
  try {
    const env = { MONGODB_URI: cluster.uriOf('admin') };
    await withMongodb(env.MONGODB_URI, (db) => db.createCollection('history'));
    await time('milepost shard, on empty collections', () => milepost(['shard'], { env, reject: true }));
  } finally {
    await cluster.stop();
    await rm(folder, { recursive: true });
  }
}
