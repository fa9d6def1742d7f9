import { rm } from 'node:fs/promises';
import { freePort, LOOPBACK } from '../../../infra/ports.ts';
import { startKafkaCluster } from '../clusters/kafka.js';
import { startReplicaSet } from '../clusters/mongodb.js';
import { startOutside } from '../company/outside.js';
import { scratchFolder, startInstance } from '../instance.js';

const APIS = 2;
const WORKERS = 3;
// Kafka's own default, where the launcher's single broker has a shorter one.
const KAFKA_SETTINGS = { 'broker.session.timeout.ms': 9000, 'broker.heartbeat.interval.ms': 2000 };

const importFlag = (name) => `--import=${new URL(name, import.meta.url)}`;

/** One supervisor with one process, as on a machine of its own. */
async function startMachine(instance, words, env) {
  const machine = {
    preloads: ['cut-connections.js'],
    async start() {
      const NODE_OPTIONS = machine.preloads.map(importFlag).join(' ');
      machine.supervisor = await instance.run(words, { ...env, NODE_OPTIONS });
    },
    stop: (signal) => machine.supervisor.stop(signal),
    pid: async () => (await machine.supervisor.children())[0],
  };
  await machine.start();
  return machine;
}

/** Three brokers, a replica set of three, and the services on several machines. `onStop` gets the way down. */
export async function startSite(onStop) {
  const dir = await scratchFolder();
  onStop(() => rm(dir, { recursive: true, force: true }));
  const outside = await startOutside();
  onStop(outside.close);
  const mongodb = await startReplicaSet(dir, { size: 3 });
  onStop(mongodb.stop);
  const kafka = await startKafkaCluster(dir, { size: 3, settings: KAFKA_SETTINGS });
  onStop(kafka.stop);

  // The operator's own API, which no fault is aimed at.
  const env = { ...kafka.env, ...mongodb.env, ...outside.env };
  const instance = await startInstance({ env, args: ['--run', 'api'] });
  onStop(instance.remove);

  const site = { kafka, mongodb, outside, instance, urls: [], apis: [], workers: [] };
  onStop(() => Promise.all([...site.apis, ...site.workers].map((each) => each.stop())));
  while (site.apis.length < APIS) {
    const port = await freePort();
    site.apis.push(await startMachine(instance, ['api', '--port', String(port)], env));
    site.urls.push(`http://${LOOPBACK}:${port}`);
  }
  while (site.workers.length < WORKERS) site.workers.push(await startMachine(instance, ['workers'], env));
  return site;
}
