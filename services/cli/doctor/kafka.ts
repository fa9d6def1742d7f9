import { AccessDeniedError, type Client, type Needs, type Operation } from '../../../sdk/index.ts';
import { RIGHTS } from '../kafka-needs.ts';
import { count } from '../output.ts';
import {
  examine,
  failed,
  type Finding,
  judgeClock,
  judgeDisk,
  ok,
  skipped,
  some,
  type Verdict,
} from './finding.ts';
import { judgeTopics } from './topics.ts';

const GRANT = 'Grant the ACLs that "milepost topics" prints.';

export async function checkKafka(client: Client, needs: Needs, prefix: string): Promise<Finding[]> {
  const { inspector } = client;
  let brokers: string[] = [];
  const connection = await examine(
    'connections',
    'kafka',
    async () => {
      brokers = await inspector.brokers();
      // The first answer names the brokers by the addresses that they advertise, which may be closed to us.
      await Promise.all(brokers.map((broker) => inspector.reach(broker)));
      return ok(`${count(brokers.length, 'broker is', 'brokers are')} up: ${brokers.join(', ')}.`);
    },
    (words, error) =>
      failed(
        words,
        error instanceof AccessDeniedError
          ? 'Check KAFKA_USERNAME, KAFKA_PASSWORD, KAFKA_MECHANISM and KAFKA_TLS_CA, _CERT and _KEY.'
          : 'Start it, or check KAFKA_BROKERS, KAFKA_TLS and the addresses that the brokers advertise.',
      ),
  );
  if (connection[0]!.state === 'failed') return connection;

  async function judgeRights(kind: 'topic' | 'group', names: string[]): Promise<Verdict> {
    const lacking = new Map<Operation, string[]>();
    for (const name of names) {
      const granted = await inspector.rights(kind, name);
      for (const right of RIGHTS[kind].filter((each) => !granted.includes(each)))
        lacking.set(right, [...(lacking.get(right) ?? []), name]);
    }
    if (lacking.size === 0) return ok(`${RIGHTS[kind].join(', ')} on ${count(names.length, kind)}.`);
    return failed([...lacking].map(([right, on]) => `No ${right} on ${some(on)}.`).join(' '), GRANT);
  }

  const topics = inspector.plan(needs, 1).map(({ name }) => name);
  const groups = needs.stages.map(({ name }) => prefix + name);
  const unanswered = (words: string, error: unknown): Verdict =>
    failed(words, error instanceof AccessDeniedError ? GRANT : "See the brokers' logs.");

  const findings = await Promise.all([
    examine('rights', 'kafka topics', () => judgeRights('topic', topics), unanswered),
    examine('rights', 'kafka groups', () => judgeRights('group', groups), unanswered),
    examine(
      'topics',
      'kafka',
      async () => {
        const found = await inspector.topics(needs);
        const absent = found.find(({ state }) => !state);
        const mayCreate = !absent || (await inspector.mayCreate(absent.name));
        return judgeTopics(found, brokers.length, mayCreate);
      },
      unanswered,
    ),
    examine('clocks', 'kafka', () => judgeClock(() => inspector.time())),
  ]);
  // Last, since a broker that is too old for the question hangs up.
  const disks = await examine(
    'disk',
    'kafka',
    async () => (await Promise.all(brokers.map((broker) => inspector.disks(broker)))).flat().map(judgeDisk),
    () => skipped('It takes Kafka 3.3 or later, and Describe on the cluster.'),
  );
  return [...connection, ...findings.flat(), ...disks];
}
