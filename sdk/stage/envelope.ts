import { hash } from 'node:crypto';
import type { TopicLayout } from '../../schemas/topic.ts';
import { PermanentError } from '../errors.ts';
import type { EventDecoder } from '../kafka/decoder.ts';
import { FetchedRecord, type Header, type OutgoingRecord } from '../kafka/record.ts';

/** An event's original record, and where it came from. */
export interface Envelope {
  topic: string;
  partition: number;
  offset: number;
  timestamp: number;
  key: Buffer | null;
  value: Buffer | null;
  headers: Header[];
}

/** What is known of an event on a retry or dead-letter topic. */
export interface Progress {
  /** Failed tries so far. */
  attempts: number;
  dueAt: number;
  error?: string;
  failedAt?: number;
  /** The member's session that wrote it. A replayed or requeued event has none until a stage has seen it. */
  writer?: string;
  /** The dead letter that it stands for, which the stage removes. */
  replays?: string;
}

export interface Stored {
  /** The record's key on the retry or dead-letter topic. */
  id: string;
  envelope: Envelope;
  progress: Progress;
}

type StateHeader = Progress &
  Pick<Envelope, 'topic' | 'partition' | 'offset' | 'timestamp'> & { nullValue?: true };

const STATE_HEADER = 'milepost.state';
const KEY_HEADER = 'milepost.key';

export const retryTopicOf = (group: string): string => `${group}.retry`;
export const deadLetterTopicOf = (group: string): string => `${group}.dlq`;

export function sideTopicsOf(group: string, partitions: number): TopicLayout[] {
  const layout = { partitions, retention: 'compact', maxRecordBytes: 16 * 2 ** 20 } as const;
  return [retryTopicOf(group), deadLetterTopicOf(group)].map((name) => ({ ...layout, name }));
}

/** The hash tells events apart when offsets start again after a restore. */
export function originOf({ topic, partition, offset, value }: Envelope): string {
  return `${topic}:${partition}:${offset}:${hash('sha1', value ?? '').slice(0, 10)}`;
}

/** `topic` is the retry or dead-letter topic's name in Kafka. */
export function toRecord(topic: string, { id, envelope, progress }: Stored): OutgoingRecord {
  const { key, value, headers, ...origin } = envelope;
  // On a compacted topic, a null value would remove the record.
  const state: StateHeader = { ...origin, ...progress, ...(value === null && { nullValue: true }) };
  return {
    topic,
    partition: envelope.partition,
    key: Buffer.from(id),
    value: value ?? Buffer.alloc(0),
    headers: [...headers, [KEY_HEADER, key], [STATE_HEADER, Buffer.from(JSON.stringify(state))]],
  };
}

export const tombstone = (topic: string, partition: number, id: string): OutgoingRecord => ({
  topic,
  partition,
  key: Buffer.from(id),
  value: null,
});

/** Nothing for a tombstone, or for a record that no stage wrote. */
export function fromRecord(record: FetchedRecord): Stored | undefined {
  const id = record.keyText;
  const state = record.valueLength >= 0 && parseState(record.header(STATE_HEADER));
  if (id === null || !state) return undefined;
  const { topic, partition, offset, timestamp, nullValue, ...progress } = state;
  const key = record.header(KEY_HEADER) ?? null;
  const value = nullValue ? null : record.value;
  const headers = record.headers.slice(0, -2);
  return { id, envelope: { topic, partition, offset, timestamp, key, value, headers }, progress };
}

/** A copy that holds on to no fetched bytes but its own. */
export function detach(envelope: Envelope): Envelope {
  const { key, value, headers } = FetchedRecord.of(envelope);
  return { ...envelope, key, value, headers };
}

/** Nothing where the bytes cannot be decoded. */
export async function eventIn<Event>(
  envelope: Envelope,
  decoder: EventDecoder<Event>,
): Promise<Event | undefined> {
  const record = FetchedRecord.of(envelope);
  try {
    await decoder.prepare(record);
    return decoder.decode(record);
  } catch (error) {
    if (error instanceof PermanentError) return undefined;
    throw error;
  }
}

function parseState(header: Buffer | null | undefined): StateHeader | undefined {
  try {
    const state = JSON.parse(String(header)) as StateHeader;
    return typeof state.topic === 'string' ? state : undefined;
  } catch {
    return undefined;
  }
}
