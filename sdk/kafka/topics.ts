import type { TopicLayout } from '../../schemas/topic.ts';
import { AccessDeniedError, ConflictError, OutageError } from '../errors.ts';
import type { Cluster, Description } from './cluster.ts';
import { offsetsAt } from './offsets.ts';
import { check, codes, exchange } from './protocol.ts';
import {
  type Config,
  isVital,
  lackedSettings,
  newTopicConfig,
  readConfigs,
  type Resources,
  showSettings,
  TOPIC_RESOURCE,
} from './topic-settings.ts';

type Wanted = [topic: string, layout: TopicLayout][];

interface TopicErrors {
  topicErrors: { topic: string; errorCode: number }[];
}

const REPLICAS = 3;
// A busy broker can take long over the hundreds of partitions of a first start.
const NEW_TOPIC_MS = 60_000;
const FORBIDDEN = [codes.topicForbidden, codes.clusterForbidden, codes.policyViolation];
const SEE_PLAN = '"milepost topics" prints what to make beforehand.';

/** Creates topics and grows them to their layout, as far as it may. It never shrinks or deletes anything. */
export async function ensureTopics(cluster: Cluster, layouts: TopicLayout[]): Promise<void> {
  const wanted: Wanted = layouts.map((layout) => [cluster.named(layout.name), layout]);
  const names = wanted.map(([topic]) => topic);
  const changed = new Set<string>();

  // A cluster that cannot be reached is named sooner than one that is slow to show a change.
  await cluster.retrying(() => cluster.describe(names));
  await cluster.retrying(async () => {
    const present = await cluster.describe(names);
    const missing = wanted.filter(([topic]) => !present.topics.has(topic));
    const small = wanted.filter(
      ([topic, { partitions }]) => (present.topics.get(topic)?.length ?? Infinity) < partitions,
    );
    const pending = [...(await create(cluster, missing, present)), ...(await grow(cluster, small))];
    for (const topic of pending) changed.add(topic);
    if (pending.length > 0) throw new OutageError('Kafka does not show the new topics yet.');
    await extendConfigs(cluster, wanted, present);
  }, NEW_TOPIC_MS);

  // A new partition is in the metadata before its leader serves it.
  for (const topic of changed)
    await cluster.retrying(() => offsetsAt(cluster, topic, 'latest'), NEW_TOPIC_MS);
}

/**
 * The metadata leaves out a broker that is down, so the cluster is asked for three replicas whatever it
 * shows. It gets fewer only if nothing speaks of more brokers: a topic keeps its replicas for good.
 */
async function create(cluster: Cluster, missing: Wanted, present: Description): Promise<string[]> {
  if (missing.length === 0) return [];
  const known = Math.max(present.brokers.length, new Set(cluster.settings.brokers).size);
  const fewest = Math.min(REPLICAS, known);

  for (let replicas = REPLICAS; replicas >= fewest; replicas--) {
    const topics = missing.map(([topic, layout]) => ({
      topic,
      numPartitions: layout.partitions,
      replicationFactor: replicas,
      configEntries: entriesOf(newTopicConfig(layout, replicas)),
    }));
    const answer = await cluster.sendToAny<TopicErrors>(exchange('CreateTopics', { topics }));
    if (answer.topicErrors.some(({ errorCode }) => errorCode === codes.invalidReplicas)) continue;
    const refused = forbiddenIn(answer, codes.topicExists).join(', ');
    if (refused) throw new AccessDeniedError(`Kafka lacks ${refused}, and forbids creating it. ${SEE_PLAN}`);
    return missing.map(([topic]) => topic);
  }
  throw new OutageError(
    `New topics need ${fewest} replicas, and Kafka has ${present.brokers.length} of ${known} brokers. Start the others, or list only brokers that exist.`,
  );
}

/** Fewer partitions only limit the workers, but each source partition needs its own for retries and dead letters. */
async function grow(cluster: Cluster, small: Wanted): Promise<string[]> {
  if (small.length === 0) return [];
  const topicPartitions = small.map(([topic, { partitions }]) => ({ topic, count: partitions }));
  const answer = await cluster.sendToAny<TopicErrors>(exchange('CreatePartitions', { topicPartitions }));
  const refused = forbiddenIn(answer, codes.invalidPartitions);
  for (const { topic, count } of topicPartitions) {
    if (refused.includes(topic) && isSideTopic(topic))
      throw new AccessDeniedError(`${topic} needs ${count} partitions, and Kafka forbids adding them.`);
  }
  return small.map(([topic]) => topic).filter((topic) => !refused.includes(topic));
}

export const isSideTopic = (topic: string): boolean => /\.(retry|dlq)$/.test(topic);

/** Adds settings that a topic lacks, and lengthens its retention. What an operator set on top stays. */
async function extendConfigs(cluster: Cluster, wanted: Wanted, { copies }: Description): Promise<void> {
  const configs = await readConfigs(cluster, [...copies.keys()]);
  for (const [name, layout] of wanted) {
    const { all, own } = configs.get(name)!;
    const lacked = lackedSettings(layout, copies.get(name)!.replicas, all);
    // Either way round, the wrong policy removes events that are still needed, and so may a change of it.
    if (lacked['cleanup.policy'] && own['cleanup.policy']) {
      throw new ConflictError(
        `${name} has cleanup.policy=${own['cleanup.policy']}, which would lose events; set it to ${lacked['cleanup.policy']}.`,
      );
    }
    const additions = Object.entries(lacked).filter(([each]) => each === 'retention.ms' || !(each in own));
    if (additions.length === 0) continue;

    // This request replaces all of a topic's settings.
    const configEntries = entriesOf({ ...own, ...Object.fromEntries(additions) });
    const body = { resources: [{ type: TOPIC_RESOURCE, name, configEntries }] };
    const answer = (await cluster.sendToAny<Resources>(exchange('AlterConfigs', body))).resources[0]!;
    const shown = showSettings(Object.fromEntries(additions));
    if (!FORBIDDEN.includes(answer.errorCode)) check(answer, `the settings of ${name} (${shown})`);
    else if (additions.some(isVital))
      throw new AccessDeniedError(`${name} needs ${shown}, and Kafka forbids setting it. ${SEE_PLAN}`);
  }
}

const entriesOf = (config: Config): object[] =>
  Object.entries(config).map(([name, value]) => ({ name, value }));

/** The topics that may not be changed. `harmless` is the code for a change that another process has just made. */
function forbiddenIn({ topicErrors }: TopicErrors, harmless: number): string[] {
  for (const each of topicErrors)
    if (![harmless, ...FORBIDDEN].includes(each.errorCode)) check(each, `topic ${each.topic}`);
  return topicErrors.filter(({ errorCode }) => FORBIDDEN.includes(errorCode)).map(({ topic }) => topic);
}
