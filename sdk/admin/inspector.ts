import type { Topic, TopicLayout } from '../../schemas/topic.ts';
import { AccessDeniedError } from '../errors.ts';
import type { Cluster, Copies } from '../kafka/cluster.ts';
import type { Codec } from '../kafka/codec.ts';
import { logLayout } from '../kafka/log.ts';
import { appendTime, type Disk, disksOf, groupRights, type Operation, topicRights } from '../kafka/probes.ts';
import { codes, exchange } from '../kafka/protocol.ts';
import type { SchemaStanding } from '../kafka/registry-client.ts';
import {
  type Config,
  isVital,
  lackedSettings,
  newTopicConfig,
  readConfigs,
} from '../kafka/topic-settings.ts';
import { isSideTopic } from '../kafka/topics.ts';
import { CONTROL_LOG } from '../stage/control.ts';
import type { Stage } from '../stage/define.ts';
import { sideTopicsOf } from '../stage/envelope.ts';
import { RESETS_LOG } from './resets.ts';

/** All that a program keeps in Kafka. */
export interface Needs {
  topics: TopicLayout[];
  logs: Pick<TopicLayout, 'name' | 'retention'>[];
  stages: Stage[];
}

export interface PlannedTopic {
  name: string;
  partitions: number;
  replicas: number;
  settings: Config;
}

export interface TopicState extends Copies {
  partitions: number;
  withoutLeader: number;
  minInSync: number;
  lackedSettings: Config;
  /** Whether a guarantee rests on something that it lacks. */
  unfit: boolean;
}

/** Says what a cluster must have, and looks at what it has. Names are as in Kafka. It creates nothing. */
export class Inspector {
  readonly #cluster: Cluster;
  readonly #codec: Codec;

  constructor(cluster: Cluster, codec: Codec) {
    this.#cluster = cluster;
    this.#codec = codec;
  }

  /** The topics to make beforehand. It touches no server. */
  plan(needs: Needs, replicas: number): PlannedTopic[] {
    return this.#layouts(needs).map((layout) => {
      const { name, partitions } = layout;
      return { name, partitions, replicas, settings: newTopicConfig(layout, replicas) };
    });
  }

  /** Each topic that is needed, with its state if it exists. */
  async topics(needs: Needs): Promise<{ name: string; partitions: number; state?: TopicState }[]> {
    const { topics, copies } = await this.#cluster.describe(this.#layouts(needs).map(({ name }) => name));
    const configs = await readConfigs(this.#cluster, [...topics.keys()]);
    return this.#layouts(needs, topics).map((layout) => {
      const { name, partitions } = layout;
      const [leaders, copied, config] = [topics.get(name), copies.get(name), configs.get(name)?.all];
      if (!leaders || !copied || !config) return { name, partitions };
      const lacked = lackedSettings(layout, copied.replicas, config);
      const state = {
        ...copied,
        partitions: leaders.length,
        withoutLeader: leaders.filter((leader) => !leader).length,
        minInSync: Number(config['min.insync.replicas']),
        lackedSettings: lacked,
        unfit: Object.entries(lacked).some(isVital) || (isSideTopic(name) && leaders.length < partitions),
      };
      return { name, partitions, state };
    });
  }

  /** The brokers that are up. It needs no right. */
  async brokers(): Promise<string[]> {
    return (await this.#cluster.describe([])).brokers;
  }

  async reach(broker: string): Promise<void> {
    await this.#cluster.send(broker, exchange('ListGroups', {}));
  }

  /** Asks for a trial, since a right on the cluster allows it as well as one on the topic. */
  async mayCreate(topic: string): Promise<boolean> {
    const trial = { topics: [{ topic, numPartitions: 1, replicationFactor: 1 }], validateOnly: true };
    const { topicErrors } = await this.#cluster.sendToAny<{ topicErrors: { errorCode: number }[] }>(
      exchange('CreateTopics', trial),
    );
    return topicErrors[0]!.errorCode !== codes.topicForbidden;
  }

  rights(kind: 'topic' | 'group', name: string): Promise<Operation[]> {
    return (kind === 'topic' ? topicRights : groupRights)(this.#cluster, name).catch((error: unknown) => {
      if (error instanceof AccessDeniedError) return [];
      throw error;
    });
  }

  schema(topic: Topic<unknown, never>): Promise<SchemaStanding> {
    return this.#codec.standing(topic);
  }

  disks(broker: string): Promise<Disk[]> {
    return disksOf(this.#cluster, broker);
  }

  /** The time at the broker that leads the control topic. It takes a write, which changes nothing. */
  time(): Promise<number> {
    return appendTime(this.#cluster, this.#cluster.named(CONTROL_LOG.name));
  }

  /** Retry and dead-letter topics follow their sources as they are, where that is known. */
  #layouts({ topics, logs, stages }: Needs, present?: Map<string, unknown[]>): TopicLayout[] {
    const size = ({ name, partitions }: TopicLayout): number =>
      present?.get(this.#cluster.named(name))?.length ?? partitions;
    return [
      ...topics,
      ...[CONTROL_LOG, RESETS_LOG, ...logs].map(logLayout),
      ...stages.flatMap(({ name, from }) => sideTopicsOf(name, Math.max(...from.map(size)))),
    ].map((layout) => ({ ...layout, name: this.#cluster.named(layout.name) }));
  }
}
