import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { withMongodb } from '../local-stores.js';

const RESET_REACH_MS = 30_000;

export const eventually = (check) => vi.waitFor(check, { timeout: 300_000, interval: 250 });

/** Every replica is in sync. Gives the topics. */
const wholeKafka = ({ kafka }) =>
  eventually(() =>
    kafka.withAdmin(async (admin) => {
      const { topics } = await admin.fetchTopicMetadata();
      expect(topics.flatMap(({ partitions }) => partitions).filter(({ isr }) => isr.length < 3)).toEqual([]);
      return topics;
    }),
  );

const askMongodb = ({ mongodb }, command) =>
  withMongodb(mongodb.uriOf('admin'), (db) => db.admin().command(command));

const wholeMongodb = (site) =>
  eventually(async () => {
    const { members } = await askMongodb(site, { replSetGetStatus: 1 });
    expect(members.map(({ stateStr }) => stateStr).sort()).toEqual(['PRIMARY', 'SECONDARY', 'SECONDARY']);
  });

const signalling = (signal, member) => async () => void process.kill(await member.pid(), signal);

/**
 * Each kind of fault, as a function that chooses its victim and gives `strike`, and perhaps `mend`. A victim
 * stays dead or frozen until it is mended, so the rest must carry the traffic without it. A strike that takes
 * long calls `burst` for more traffic.
 */
export function faultsOf(site, pick) {
  const { kafka, mongodb, instance, apis, workers } = site;

  const kill = (member) => ({
    async strike() {
      // A supervisor takes its process along. A store's keeper is stopped, or it would start it again at once.
      await signalling('SIGKILL', member)();
      await member.stop('SIGKILL');
    },
    mend: () => member.start(),
  });
  const freeze = (member) => ({ strike: signalling('SIGSTOP', member), mend: signalling('SIGCONT', member) });
  const inTurn = (members, whole) => ({
    async strike(burst) {
      for (const member of members) {
        await member.stop();
        await member.start();
        await whole?.(site);
        await burst();
      }
    },
  });

  // A second fault in a store that is not whole again would take its majority.
  const ofKafka = (make) => async () => make(await wholeKafka(site));
  const ofMongodb = (make) => async () => wholeMongodb(site).then(mongodb.primary).then(make);

  async function moveLeaders(topics) {
    const partitions = topics.flatMap(({ name: topic, partitions }) =>
      partitions.map(({ partitionId: partition, leader, replicas }) => {
        const next = pick(replicas.filter((id) => id !== leader));
        return { topic, partition, replicas: [next, ...replicas.filter((id) => id !== next)] };
      }),
    );
    const file = join(kafka.brokers[0].dir, 'leaders.json');
    await writeFile(file, JSON.stringify({ version: 1, partitions }));
    const tools = 'org.apache.kafka.tools';
    await kafka.tool(`${tools}.reassign.ReassignPartitionsCommand`, [
      '--execute',
      '--reassignment-json-file',
      file,
    ]);
    const elect = ['--election-type', 'preferred', '--all-topic-partitions'];
    return { strike: () => kafka.tool(`${tools}.LeaderElectionCommand`, elect) };
  }

  async function reset() {
    const { name } = pick(await eventually(() => instance.admin.all('/v1/ops/groups')));
    const target = { to: 'time', at: new Date(Date.now() - RESET_REACH_MS).toISOString() };
    const strike = () =>
      eventually(async () => {
        const { body } = await instance.admin.post(`/v1/ops/groups/${name}/reset`, { target, execute: true });
        expect(body).toMatchObject({ executed: true });
      });
    return { strike };
  }

  /** With MongoDB frozen, what the workers have fetched cannot have been written when they die. */
  async function killAllWorkers(burst) {
    for (const each of mongodb.members) await freeze(each).strike();
    await burst();
    await eventually(async () => expect((await instance.admin.get('/readyz')).body.mongodb).toBe(false));
    await Promise.all(workers.map((each) => kill(each).strike()));
    for (const each of mongodb.members) await freeze(each).mend();
    await wholeMongodb(site);
    await Promise.all(workers.map((each) => each.start()));
  }

  return {
    none: () => ({ strike() {} }),
    'SIGKILL of a worker': () => kill(pick(workers)),
    'SIGKILL of an API': () => kill(pick(apis)),
    'SIGKILL of a broker': ofKafka(() => kill(pick(kafka.brokers))),
    'SIGKILL of the primary': ofMongodb(kill),
    'SIGKILL of all workers': ofMongodb(() => ({ strike: killAllWorkers })),
    'SIGSTOP of a worker': () => freeze(pick(workers)),
    'SIGSTOP of an API': () => freeze(pick(apis)),
    'SIGSTOP of a broker': ofKafka(() => freeze(pick(kafka.brokers))),
    'SIGSTOP of the primary': ofMongodb(freeze),
    'new leaders': ofKafka(moveLeaders),
    'a new primary': ofMongodb(() => ({
      strike: () =>
        eventually(() => askMongodb(site, { replSetStepDown: 11, secondaryCatchUpPeriodSecs: 10 })),
    })),
    'cut connections': () => ({
      strike: () => Promise.all([...apis, ...workers].map((each) => signalling('SIGUSR2', each)())),
    }),
    'rolling restart of the services': () => inTurn([...apis, ...workers]),
    'rolling restart of Kafka': ofKafka(() => inTurn(kafka.brokers, wholeKafka)),
    'rolling restart of MongoDB': ofMongodb(() => inTurn(mongodb.members, wholeMongodb)),
    'a live reset': reset,
  };
}
