import type { TopicLayout } from '../../schemas/topic.ts';
import type { Cluster } from './cluster.ts';
import { check, exchange } from './protocol.ts';

export type Config = Record<string, string>;

/** A topic's settings as they apply, and those among them that are set on the topic itself. */
export interface PresentConfig {
  all: Config;
  own: Config;
}

export interface Resources {
  resources: {
    errorCode: number;
    resourceName: string;
    configEntries: { configName: string; configValue: string; configSource: number }[];
  }[];
}

export const TOPIC_RESOURCE = 2;
const SET_ON_TOPIC = 1;
const DAY_MS = 86_400_000;

function configFor({ retention, flushFirst, maxRecordBytes }: TopicLayout, replicas: number): Config {
  return {
    'message.timestamp.type': 'LogAppendTime',
    'cleanup.policy': retention === 'compact' ? 'compact' : 'delete',
    ...(retention !== 'compact' && {
      'retention.ms': retention === Infinity ? '-1' : String(retention * DAY_MS),
    }),
    ...(flushFirst && replicas === 1 && { 'flush.messages': '1' }),
    ...(maxRecordBytes && { 'max.message.bytes': String(maxRecordBytes) }),
  };
}

/** What a new topic gets. On an existing one, what this adds to `configFor` is the operator's choice. */
export const newTopicConfig = (layout: TopicLayout, replicas: number): Config => ({
  ...configFor(layout, replicas),
  ...(replicas > 2 && { 'min.insync.replicas': '2' }),
  // Only closed segments are compacted, so they are kept small.
  ...(layout.retention === 'compact' && { 'segment.bytes': String(16 * 2 ** 20) }),
  // Otherwise a removed record's bytes stay until half of the log has changed.
  ...(layout.retention === 'compact' && { 'max.compaction.lag.ms': String(7 * DAY_MS) }),
});

/** The settings that a topic needs and does not have. A longer retention or a larger record will do. */
export function lackedSettings(layout: TopicLayout, replicas: number, present: Config): Config {
  const amount = (value?: string): number => (value === '-1' ? Infinity : Number(value));
  return Object.fromEntries(
    Object.entries(configFor(layout, replicas)).filter(([name, value]) =>
      name === 'retention.ms' || name === 'max.message.bytes'
        ? amount(present[name]) < amount(value)
        : present[name] !== value,
    ),
  );
}

/** Whether a guarantee rests on it. How many days events are kept is the cluster's owner's to say. */
export const isVital = ([name, value]: [string, string]): boolean =>
  name !== 'retention.ms' || value === '-1';

export const showSettings = (config: Config): string =>
  Object.entries(config)
    .map((pair) => pair.join('='))
    .join(',');

export async function readConfigs(cluster: Cluster, topics: string[]): Promise<Map<string, PresentConfig>> {
  const asked = topics.map((name) => ({ type: TOPIC_RESOURCE, name }));
  const { resources } = await cluster.sendToAny<Resources>(exchange('DescribeConfigs', { resources: asked }));
  return new Map(
    resources.map((resource) => {
      check(resource, `to show the settings of ${resource.resourceName}`);
      const present: PresentConfig = { all: {}, own: {} };
      for (const { configName, configValue, configSource } of resource.configEntries) {
        present.all[configName] = configValue;
        if (configSource === SET_ON_TOPIC) present.own[configName] = configValue;
      }
      return [resource.resourceName, present];
    }),
  );
}

/** The layouts from which topics like these would be made. The names are without the prefix. */
export async function readLayouts(cluster: Cluster, names: string[]): Promise<TopicLayout[]> {
  const inKafka = names.map((name) => cluster.named(name));
  const { topics } = await cluster.retrying(() => cluster.describe(inKafka));
  const configs = await cluster.retrying(() => readConfigs(cluster, inKafka));
  return names.map((name) => {
    const { all, own } = configs.get(cluster.named(name))!;
    const days = all['retention.ms'] === '-1' ? Infinity : Math.ceil(Number(all['retention.ms']) / DAY_MS);
    return {
      name,
      partitions: topics.get(cluster.named(name))!.length,
      retention: all['cleanup.policy']!.includes('compact') ? 'compact' : days,
      flushFirst: own['flush.messages'] === '1',
      maxRecordBytes: Number(own['max.message.bytes']) || undefined,
    };
  });
}
