import type { TopicLayout } from '../../schemas/topic.ts';
import { ConflictError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { describeMembership } from '../kafka/groups.ts';
import { offsetsAt, type Position, samePartition } from '../kafka/offsets.ts';
import { read } from '../kafka/reader.ts';
import type { FetchedRecord } from '../kafka/record.ts';
import { readLayouts } from '../kafka/topic-settings.ts';
import { isSideTopic } from '../kafka/topics.ts';
import { collect } from '../stage/compacted.ts';
import { type Control, CONTROL_LOG } from '../stage/control.ts';
import { type Envelope, retryTopicOf } from '../stage/envelope.ts';
import { groupIds, topicNames } from './group-names.ts';
import type { GroupSteering } from './group-steering.ts';
import { RESETS_LOG } from './resets.ts';
import type { Flow } from './settle.ts';

/** The stretch of a topic that a cut needs, by partition. */
export interface CutTopic extends TopicLayout {
  from: number[];
  until: number[];
}

/** Where every topic and group stood at one moment. */
export interface Cut {
  topics: CutTopic[];
  groups: { name: string; id: string; offsets: Position[]; paused?: { by: string; at: number } }[];
}

export type CopiedRecord = Omit<Envelope, 'topic' | 'partition'>;

/** Records of one partition, in their order. */
export interface Stretch {
  topic: string;
  partition: number;
  records: CopiedRecord[];
}

// These speak of offsets, which another cluster does not share.
const LEFT_OUT: string[] = [CONTROL_LOG.name, RESETS_LOG.name];

export const copiedTopics = async (cluster: Cluster): Promise<string[]> =>
  (await topicNames(cluster)).filter((name) => !LEFT_OUT.includes(name));

/** Reads Kafka's half of a backup. */
export class Cutter {
  readonly #cluster: Cluster;
  readonly #control: Control;
  readonly #steering: GroupSteering;

  constructor(cluster: Cluster, control: Control, steering: GroupSteering) {
    this.#cluster = cluster;
    this.#control = control;
    this.#steering = steering;
  }

  /** Holds every stage out for the work, so that nothing is half handled. Producers go on. */
  async whileStill<Result>(by: string, work: () => Promise<Result>): Promise<Result> {
    const topics = await copiedTopics(this.#cluster);
    const stages = [...(await groupIds(this.#cluster, this.#control))].filter(
      ([name, id]) => id === this.#cluster.named(name) && topics.includes(retryTopicOf(name)),
    );
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    const holds: Promise<void>[] = [];
    const hold = (name: string): Promise<void> =>
      new Promise((held, failed) => {
        holds.push(this.#steering.whileEmpty(name, by, () => (held(), released)).catch(failed));
      });

    try {
      await Promise.all(stages.map(([name]) => hold(name)));
      const result = await work();
      // A hold runs out if this process stalls.
      for (const [name, id] of stages)
        if ((await describeMembership(this.#cluster, id)).members.length > 0)
          throw new ConflictError(`Group ${name} went on while it was held; try again.`);
      return result;
    } finally {
      release();
      await Promise.all(holds);
    }
  }

  /** A topic is needed from its slowest reader on. `expected` counts as readers those that have never run. */
  async measure(expected: Flow['groups'], allEvents = false): Promise<Cut> {
    const cluster = this.#cluster;
    const layouts = await readLayouts(cluster, await copiedTopics(cluster));
    const names = new Set(layouts.map(({ name }) => cluster.named(name)));
    const groups: Cut['groups'] = [];
    for (const [name, id] of await groupIds(cluster, this.#control)) {
      const offsets = (await this.#steering.offsetsOf(name, id)).filter(({ topic }) => names.has(topic));
      const pause = this.#control.get('pause', name);
      if (offsets.length > 0 || pause)
        groups.push({ name, id, offsets, paused: pause && { by: pause.by, at: pause.at } });
    }

    const topics: CutTopic[] = [];
    const lasts = ({ retention }: TopicLayout): boolean => retention === 'compact' || retention === Infinity;
    // The schemas' end is read after the events', so that it has every schema that they need.
    for (const layout of layouts.sort((one, other) => Number(lasts(one)) - Number(lasts(other)))) {
      const topic = cluster.named(layout.name);
      const readers = [
        ...groups.map(({ offsets }) => offsets).filter((all) => all.some((each) => each.topic === topic)),
        ...expected
          .filter((group) => group.topics.includes(layout.name))
          .map(({ name }) => groups.find((group) => group.name === name)?.offsets ?? []),
      ];
      const whole = allEvents || lasts(layout) || readers.length === 0;
      const from = (await offsetsAt(cluster, topic, 'earliest')).map((start, partition) => {
        const offsets = readers.map((all) => all.find(samePartition({ topic, partition }))?.offset ?? 0);
        return whole ? start : Math.max(start, Math.min(...offsets));
      });
      topics.push({ ...layout, from, until: await offsetsAt(cluster, topic, 'latest') });
    }
    return { topics, groups };
  }

  /** Read retry and dead-letter topics while the stages are still: later, compaction may remove what waited. */
  async *copy({ name, from, until }: CutTopic): AsyncGenerator<Stretch> {
    const chunks = (): ReturnType<typeof read> =>
      read(this.#cluster.settings, { topic: this.#cluster.named(name), from: from.entries(), until });
    const present = isSideTopic(name) && (await collect(chunks(), (_stored, storedAt) => storedAt));
    if (present && present.size === 0) return;
    const counts = ({ keyText, offset }: FetchedRecord): boolean =>
      !present || present.get(keyText ?? '') === offset;

    for await (const chunk of chunks()) {
      const records = chunk.records.filter(counts);
      if (records.length > 0) yield { topic: name, partition: chunk.partition, records };
    }
  }
}
