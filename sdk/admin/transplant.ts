import { ConflictError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { describeMembership } from '../kafka/groups.ts';
import { offsetsAt, type Position } from '../kafka/offsets.ts';
import { FetchedRecord, type OutgoingRecord, RECEIVED_AT_HEADER } from '../kafka/record.ts';
import { ensureTopics, isSideTopic } from '../kafka/topics.ts';
import type { Writer } from '../kafka/writer.ts';
import type { Control } from '../stage/control.ts';
import { fromRecord, originOf, type Stored, toRecord } from '../stage/envelope.ts';
import { type CopiedRecord, type Cut, copiedTopics, type Stretch } from './cut.ts';
import { shortName } from './group-names.ts';
import type { GroupSteering } from './group-steering.ts';
import { boundsNow } from './lag.ts';
import { Numbering } from './numbering.ts';

interface Parts {
  cluster: Cluster;
  control: Control;
  steering: GroupSteering;
  writer: Writer;
}

/** What a first look through a cut's records finds, from which their new offsets follow. */
export class Survey {
  readonly #numberings = new Map<string, Numbering>();

  add({ topic, partition, records }: Stretch): void {
    const numbering = this.of(topic, partition);
    for (const { offset } of records) numbering.add(offset);
  }

  of(topic: string, partition: number): Numbering {
    const key = `${topic}:${partition}`;
    return this.#numberings.get(key) ?? this.#numberings.set(key, new Numbering()).get(key)!;
  }
}

/** Writes a cut into a cluster where offsets start again. Its methods are called in their order here. */
export class Transplant {
  readonly #parts: Parts;
  readonly #cut: Cut;
  readonly #survey: Survey;
  /** An emptied topic does not start at 0. */
  readonly #starts = new Map<string, number[]>();

  constructor(parts: Parts, cut: Cut, survey: Survey) {
    this.#parts = parts;
    this.#cut = cut;
    this.#survey = survey;
  }

  async refuseUsedCluster(): Promise<void> {
    const { cluster } = this.#parts;
    const bounds = boundsNow(cluster);
    for (const name of await copiedTopics(cluster)) {
      const { starts, ends } = await bounds(cluster.named(name));
      if (String(starts) !== String(ends)) throw new ConflictError(`${cluster.named(name)} has records.`);
    }
    for (const { id } of this.#cut.groups)
      if ((await describeMembership(cluster, id)).members.length > 0)
        throw new ConflictError(`Group ${id} has members.`);
  }

  async makeTopics(): Promise<void> {
    const { cluster } = this.#parts;
    await ensureTopics(cluster, this.#cut.topics);
    for (const { name, partitions } of this.#cut.topics) {
      const starts = await offsetsAt(cluster, cluster.named(name), 'latest');
      if (starts.length < partitions)
        throw new ConflictError(`${cluster.named(name)} needs ${partitions} partitions; add them.`);
      this.#starts.set(name, starts);
    }
  }

  async write({ topic: name, partition, records }: Stretch): Promise<void> {
    const topic = this.#parts.cluster.named(name);
    const event = ({ key, value, headers, timestamp }: CopiedRecord): OutgoingRecord => ({
      ...{ topic, partition, key, value },
      headers: [...headers, [RECEIVED_AT_HEADER, Buffer.from(String(timestamp))]],
    });
    const entry = (record: CopiedRecord): OutgoingRecord =>
      toRecord(topic, this.#moved(fromRecord(FetchedRecord.of(record))!, name.endsWith('.retry')));
    await this.#parts.writer.write(records.map(isSideTopic(name) ? entry : event));
  }

  /** A write that Kafka took twice only pushes records further on, so no group passes over one. */
  async placeGroups(): Promise<void> {
    const { cluster, control, steering } = this.#parts;
    for (const { name, id, offsets: old, paused } of this.#cut.groups) {
      const offsets = old.map((position): Position => {
        const topic = shortName(cluster, position.topic);
        return { ...position, offset: this.#offsetNow(topic, position.partition, position.offset) };
      });
      await steering.moveOffsets(name, id, offsets);
      if (paused) await control.set('pause', name, { ...paused, offsets });
    }
  }

  #offsetNow(topic: string, partition: number, offset: number): number {
    return this.#starts.get(topic)![partition]! + this.#survey.of(topic, partition).placeOf(offset);
  }

  /** An entry whose event may be read again follows it to its new offset, so that it still counts once. */
  #moved(stored: Stored, waits: boolean): Stored {
    const { id, envelope: old, progress } = stored;
    const { topic, partition, offset } = old;
    if (this.#survey.of(topic, partition).has(offset)) {
      const envelope = { ...old, offset: this.#offsetNow(topic, partition, offset) };
      const renamed = (name: string): string => name.replace(originOf(old), originOf(envelope));
      const replays = progress.replays && renamed(progress.replays);
      return { id: renamed(id), envelope, progress: { ...progress, replays } };
    }
    // A key's waiting events are taken in the order of their offsets, so older ones go below zero.
    const from = this.#cut.topics.find(({ name }) => name === topic)?.from[partition] ?? 0;
    return waits ? { ...stored, envelope: { ...old, offset: offset - from } } : stored;
  }
}
