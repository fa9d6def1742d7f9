import type { TopicLayout } from '../../schemas/topic.ts';
import { OutageError } from '../errors.ts';
import type { Cluster } from './cluster.ts';
import { offsetsAt } from './offsets.ts';
import { check, codes, exchange } from './protocol.ts';

type Config = Record<string, string>;

interface TopicErrors {
  topicErrors: { topic: string; errorCode: number }[];
}

interface Resources {
  resources: {
    errorCode: number;
    resourceName: string;
    configEntries: { configName: string; configValue: string; configSource: number }[];
  }[];
}

const DAY_MS = 86_400_000;
// A busy broker can take long over the hundreds of partitions of a first start.
const NEW_TOPIC_MS = 60_000;
const TOPIC_RESOURCE = 2;
const SET_ON_TOPIC = 1;

function configFor({ retention, flushFirst, maxRecordBytes }: TopicLayout, replicas: number): Config {
  return {
    'message.timestamp.type': 'LogAppendTime',
    ...(retention === 'compact'
      ? { 'cleanup.policy': 'compact' }
      : { 'retention.ms': retention === Infinity ? '-1' : String(retention * DAY_MS) }),
    ...(flushFirst && replicas === 1 && { 'flush.messages': '1' }),
    ...(maxRecordBytes && { 'max.message.bytes': String(maxRecordBytes) }),
  };
}

/** Set on new topics only: on an existing one they are the operator's choice. */
function tuningFor({ retention }: TopicLayout, replicas: number): Config {
  return {
    ...(replicas > 2 && { 'min.insync.replicas': '2' }),
    // Only closed segments are compacted, so they are kept small.
    ...(retention === 'compact' && { 'segment.bytes': String(16 * 2 ** 20) }),
  };
}

/** Creates topics and grows them to their layout. It never shrinks or deletes anything. */
export async function ensureTopics(cluster: Cluster, layouts: TopicLayout[]): Promise<void> {
  const wanted = new Map(layouts.map((layout) => [cluster.named(layout.name), layout]));
  const changed = new Set<string>();

  await cluster.retrying(async () => {
    const { brokers, topics } = await cluster.describe([...wanted.keys()]);
    const replicas = Math.min(3, brokers.length);
    const missing = [...wanted].filter(([topic]) => !topics.has(topic));
    const small = [...wanted].filter(
      ([topic, layout]) => (topics.get(topic)?.length ?? Infinity) < layout.partitions,
    );

    if (missing.length > 0) {
      const created = missing.map(([topic, layout]) => ({
        topic,
        numPartitions: layout.partitions,
        replicationFactor: replicas,
        configEntries: entriesOf({ ...configFor(layout, replicas), ...tuningFor(layout, replicas) }),
      }));
      tolerate(codes.topicExists, await cluster.sendToAny(exchange('CreateTopics', { topics: created })));
    }
    if (small.length > 0) {
      const topicPartitions = small.map(([topic, { partitions }]) => ({ topic, count: partitions }));
      tolerate(
        codes.invalidPartitions,
        await cluster.sendToAny(exchange('CreatePartitions', { topicPartitions })),
      );
    }
    for (const [topic] of [...missing, ...small]) changed.add(topic);
    if (missing.length + small.length > 0) throw new OutageError('Kafka does not show the new topics yet.');
    await extendConfigs(cluster, wanted, replicas);
  }, NEW_TOPIC_MS);

  // A new partition is in the metadata before its leader serves it.
  for (const topic of changed)
    await cluster.retrying(() => offsetsAt(cluster, topic, 'latest'), NEW_TOPIC_MS);
}

/** Adds settings that a topic lacks, and lengthens its retention. What an operator set on top stays. */
async function extendConfigs(
  cluster: Cluster,
  wanted: Map<string, TopicLayout>,
  replicas: number,
): Promise<void> {
  const asked = [...wanted.keys()].map((name) => ({ type: TOPIC_RESOURCE, name }));
  const { resources } = await cluster.sendToAny<Resources>(exchange('DescribeConfigs', { resources: asked }));

  for (const resource of resources) {
    const { resourceName: name, configEntries } = resource;
    check(resource, `topic ${name}`);
    const kept = (value?: string): number => (value === '-1' ? Infinity : Number(value));
    const retention = configEntries.find(({ configName }) => configName === 'retention.ms')?.configValue;
    const own = configEntries.filter(({ configSource }) => configSource === SET_ON_TOPIC);
    const present: Config = Object.fromEntries(own.map((entry) => [entry.configName, entry.configValue]));
    const additions = Object.entries(configFor(wanted.get(name)!, replicas)).filter(([setting, value]) =>
      setting === 'retention.ms' ? kept(value) > kept(retention) : !(setting in present),
    );
    if (additions.length === 0) continue;

    // This request replaces all of a topic's settings.
    const entries = entriesOf({ ...present, ...Object.fromEntries(additions) });
    const body = { resources: [{ type: TOPIC_RESOURCE, name, configEntries: entries }] };
    const answer = await cluster.sendToAny<Resources>(exchange('AlterConfigs', body));
    check(
      answer.resources[0]!,
      `the settings of ${name} (${additions.map((pair) => pair.join('=')).join(', ')})`,
    );
  }
}

const entriesOf = (config: Config): object[] =>
  Object.entries(config).map(([name, value]) => ({ name, value }));

/** Another process may be making the same change. */
function tolerate(code: number, { topicErrors }: TopicErrors): void {
  for (const each of topicErrors) if (each.errorCode !== code) check(each, `topic ${each.topic}`);
}
