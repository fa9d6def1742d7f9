import { randomUUID } from 'node:crypto';
import { FetchedRecord, type OutgoingRecord } from '../kafka/record.ts';
import type { Writer } from '../kafka/writer.ts';
import type { Entry } from './entry.ts';
import { deadLetterTopicOf, originOf, type Progress, retryTopicOf, tombstone, toRecord } from './envelope.ts';

interface Hooks {
  /** The entry is safe in Kafka, so its source's offset may pass it. */
  settled(entry: Entry): void;
  /** Kafka refused a write for good. Nothing may be committed past it. */
  broken(error: unknown): void;
}

/** Writes a group's waiting events and dead letters, and counts what waits. */
export class Journal {
  /** Marks this session's records, so that it does not take them in again when it reads them back. */
  readonly writerId = randomUUID().slice(0, 8);
  readonly #writer: Writer;
  readonly #retryTopic: string;
  readonly #deadLetterTopic: string;
  readonly #hooks: Hooks;
  readonly #waiting = new Set<string>();
  waitingBytes = 0;

  constructor(groupId: string, writer: Writer, hooks: Hooks) {
    this.#writer = writer;
    this.#retryTopic = retryTopicOf(groupId);
    this.#deadLetterTopic = deadLetterTopicOf(groupId);
    this.#hooks = hooks;
  }

  get waiting(): number {
    return this.#waiting.size;
  }

  has(id: string): boolean {
    return this.#waiting.has(id);
  }

  /** Takes on an entry that is on the retry topic already. */
  adopt(entry: Entry, id: string): void {
    entry.journalId = id;
    this.#waiting.add(id);
    this.waitingBytes += entry.record.size;
    // Removed here, not by the operator's command: that removal could land after a new failure and erase it.
    const replays = entry.progress?.replays;
    if (replays) this.#write(tombstone(this.#deadLetterTopic, entry.partition, replays));
  }

  keep(entry: Entry, progress: Progress): void {
    if (!entry.journalId) {
      entry.record = FetchedRecord.of(entry.record);
      this.adopt(entry, originOf(entry.envelope));
    }
    entry.progress = { ...progress, replays: undefined, writer: this.writerId };
    const stored = { id: entry.journalId!, envelope: entry.envelope, progress: entry.progress };
    this.#write(toRecord(this.#retryTopic, stored), entry);
  }

  async deadLetter(entry: Entry, error: string): Promise<void> {
    const { envelope, attempt: attempts } = entry;
    const progress = { attempts, dueAt: 0, error, failedAt: Date.now() };
    await this.#writer.write([
      toRecord(this.#deadLetterTopic, { id: originOf(envelope), envelope, progress }),
    ]);
  }

  /** For an entry that is handled or dead-lettered. */
  release(entry: Entry): void {
    const id = entry.journalId;
    if (id) {
      this.#waiting.delete(id);
      this.waitingBytes -= entry.record.size;
      this.#write(tombstone(this.#retryTopic, entry.partition, id));
    }
    this.#hooks.settled(entry);
  }

  #write(record: OutgoingRecord, settles?: Entry): void {
    this.#writer.write([record]).then(
      () => settles && this.#hooks.settled(settles),
      (error: unknown) => this.#hooks.broken(error),
    );
  }
}
