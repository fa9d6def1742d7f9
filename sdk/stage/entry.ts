import type { Topic } from '../../schemas/topic.ts';
import { InvalidEventError } from '../errors.ts';
import type { EventDecoder } from '../kafka/decoder.ts';
import type { FetchedRecord } from '../kafka/record.ts';
import type { Received } from './define.ts';
import type { Envelope, Progress } from './envelope.ts';
import type { Page } from './ledger.ts';

/** One of a stage's topics, and how much of it is fetched but not settled. */
export interface Source {
  readonly topic: Topic<unknown, never>;
  readonly decoder: EventDecoder<unknown>;
  /** 0 is served first. */
  readonly rank: number;
  openRecords: number;
  openBytes: number;
}

/** The events that must be handled one after another: those of one key, or a single one. */
export interface Lane {
  readonly key: string | null;
  head?: Entry;
  tail?: Entry;
  /** Something in it has had to wait, so all of it is in the journal and the order survives a restart. */
  held: boolean;
}

const TRACEPARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;

/** An event on its way through a stage. */
export class Entry implements Received<unknown> {
  readonly source: Source;
  readonly partition: number;
  record: FetchedRecord;
  /** The decoded event, while a handler has it. */
  kept: unknown;
  /** Whether it has been decoded and has passed its topic's rules; unknown until it is read. */
  sound?: boolean;
  /** Why a part of the event was left out, if one was. */
  flaw?: string;
  lane!: Lane;
  next?: Entry;
  /** Where the source's ledger waits for it, until it is settled there. */
  page?: Page;
  slot = 0;
  /** Its key and state in the journal, while it is there. */
  journalId?: string;
  progress?: Progress;
  /** Handled or dead-lettered. */
  finished = false;

  constructor(source: Source, partition: number, record: FetchedRecord) {
    this.source = source;
    this.partition = partition;
    this.record = record;
  }

  /** Decodes the record and applies its topic's rules, anew each time. */
  read(): unknown {
    const { decoder, topic } = this.source;
    this.sound = false;
    const event = decoder.decode(this.record) as never;
    const screened = topic.screen?.(event, this.receivedAt) ?? { event, rejected: [] };
    if ('refusal' in screened) throw new InvalidEventError(screened.refusal);
    this.flaw = screened.rejected[0]?.reason;
    this.sound = true;
    return screened.event;
  }

  get event(): unknown {
    return this.kept ?? this.read();
  }

  get topic(): string {
    return this.source.topic.name;
  }

  get offset(): number {
    return this.record.offset;
  }

  get key(): string | null {
    return this.record.keyText;
  }

  get receivedAt(): number {
    return this.record.timestamp;
  }

  get attempt(): number {
    return (this.progress?.attempts ?? 0) + 1;
  }

  get dueAt(): number {
    return this.progress?.dueAt ?? 0;
  }

  get traceparent(): string | undefined {
    const text = this.record.header('traceparent')?.toString();
    return text && TRACEPARENT.test(text) ? text : undefined;
  }

  get envelope(): Envelope {
    const { offset, timestamp, key, value, headers } = this.record;
    return { topic: this.topic, partition: this.partition, offset, timestamp, key, value, headers };
  }
}
