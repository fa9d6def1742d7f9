import { randomUUID } from 'node:crypto';
import { NotFoundError, PermanentError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import type { Codec } from '../kafka/codec.ts';
import { read } from '../kafka/reader.ts';
import type { OutgoingRecord } from '../kafka/record.ts';
import type { Writer } from '../kafka/writer.ts';
import {
  deadLetterTopicOf,
  type Envelope,
  fromRecord,
  originOf,
  retryTopicOf,
  type Stored,
  tombstone,
  toRecord,
} from '../stage/envelope.ts';
import type { Backlogs } from './backlog.ts';
import { present } from './dead-letter-view.ts';
import { Failures, type Noted, type Selection } from './failures.ts';
import { topicNames } from './group-names.ts';
import type { DeadLetter, Tally } from './reports.ts';

export class DeadLetters {
  readonly #cluster: Cluster;
  readonly #codec: Codec;
  readonly #writer: Writer;
  readonly #backlogs: Backlogs;

  constructor(cluster: Cluster, codec: Codec, writer: Writer, backlogs: Backlogs) {
    this.#cluster = cluster;
    this.#codec = codec;
    this.#writer = writer;
    this.#backlogs = backlogs;
  }

  /** Oldest failure first. `next` goes into `cursor` for the page after this one. */
  async list(
    group: string,
    selection: Selection = {},
    { limit = 100, cursor }: { limit?: number; cursor?: string } = {},
  ): Promise<{ items: DeadLetter[]; next: string | null }> {
    const [, failedAt, id] = /^(\d{1,15})\/(.+)$/.exec(cursor ?? '') ?? [];
    if (cursor && !id) throw new PermanentError('cursor: pass the "next" of the page before.');
    const after = id ? { failedAt: Number(failedAt), id } : undefined;
    const picked = (await this.#among(group, selection)).pick(selection, limit + 1, after);
    const page = picked.slice(0, limit);

    const decoder = this.#codec.decoder();
    const found = new Map<string, DeadLetter>();
    for await (const batch of this.#fetch(deadLetterTopicOf(group), page)) {
      for (const stored of batch) found.set(stored.id, await present(stored, decoder));
    }
    const last = page.at(-1);
    const next = last && picked.length > limit ? `${last.failedAt}/${last.id}` : null;
    return { items: page.flatMap((each) => found.get(each.id) ?? []), next };
  }

  async count(group: string, selection: Selection = {}): Promise<Tally> {
    return (await this.#among(group, selection)).tally(selection);
  }

  /** Hands dead letters back to the group that failed, and to no other. */
  async replay(group: string, selection: Selection): Promise<Tally> {
    const failures = await this.#among(group, selection);
    for await (const batch of this.#fetch(deadLetterTopicOf(group), failures.pick(selection))) {
      await this.#writer.write(batch.map(({ id, envelope }) => this.#toRetry(group, envelope, id)));
    }
    return failures.tally(selection);
  }

  async discard(group: string, selection: Selection): Promise<Tally> {
    const failures = await this.#among(group, selection);
    const topic = this.#cluster.named(deadLetterTopicOf(group));
    await this.#writer.write(
      failures.pick(selection).map(({ partition, id }) => tombstone(topic, partition, id)),
    );
    return failures.tally(selection);
  }

  /** Removes the chosen events from every group's waiting events and dead letters. */
  async purge(chosen: (group: string, envelope: Envelope) => Promise<boolean>): Promise<void> {
    for (const name of await topicNames(this.#cluster)) {
      const [, group] = /^(.+)\.(?:retry|dlq)$/.exec(name) ?? [];
      if (!group) continue;
      const topic = this.#cluster.named(name);
      for await (const batch of this.#fetch(name, await this.#backlogs.entriesOf(name))) {
        const verdicts = await Promise.all(batch.map(({ envelope }) => chosen(group, envelope)));
        const picked = batch.filter((_stored, index) => verdicts[index]);
        await this.#writer.write(picked.map(({ id, envelope }) => tombstone(topic, envelope.partition, id)));
      }
    }
  }

  /** Publishes events again for one group alone, such as those that its handler had put aside. */
  async requeue(group: string, envelopes: Envelope[]): Promise<void> {
    await this.#writer.write(envelopes.map((envelope) => this.#toRetry(group, envelope)));
  }

  /** Under a key of its own, so that a late tombstone for the event's earlier wait cannot erase it. */
  #toRetry(group: string, envelope: Envelope, replays?: string): OutgoingRecord {
    const id = `${originOf(envelope)}~${randomUUID().slice(0, 8)}`;
    return toRecord(this.#cluster.named(retryTopicOf(group)), {
      id,
      envelope,
      progress: { attempts: 0, dueAt: 0, replays },
    });
  }

  /** The group's dead letters, or those with the given ids. */
  async #among(group: string, { ids }: Selection): Promise<Failures> {
    const topic = this.#cluster.named(deadLetterTopicOf(group));
    if (!(await this.#cluster.describe([topic])).topics.has(topic)) {
      throw new NotFoundError(`There is no stage named ${group}, so it has no dead letters.`);
    }
    const { deadLetters } = await this.#backlogs.of(group);
    if (!ids) return deadLetters.all();
    const unknown = ids.find((id) => !deadLetters.get(id));
    if (unknown !== undefined) throw new NotFoundError(`Group ${group} has no dead letter ${unknown}.`);
    return new Failures([...new Set(ids)].map((id) => deadLetters.get(id)!));
  }

  /** Reads only the stretch of each partition that holds the picked records. */
  async *#fetch(name: string, picked: Noted[]): AsyncGenerator<Stored[]> {
    const from = new Map<number, number>();
    const until: number[] = [];
    for (const { partition, storedAt } of picked) {
      from.set(partition, Math.min(storedAt, from.get(partition) ?? Infinity));
      until[partition] = Math.max(storedAt + 1, until[partition] ?? 0);
    }
    const places = new Map(picked.map(({ id, storedAt }) => [id, storedAt]));
    const topic = this.#cluster.named(name);
    for await (const { records } of read(this.#cluster.settings, { topic, from, until, slowStart: true })) {
      yield records.flatMap(
        (record) => (places.get(record.keyText!) === record.offset && fromRecord(record)) || [],
      );
    }
  }
}
