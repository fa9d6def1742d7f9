import type { EventDecoder } from '../kafka/decoder.ts';
import { eventIn, type Stored } from '../stage/envelope.ts';
import type { Noted } from './backlog.ts';

export interface DeadLetter {
  id: string;
  topic: string;
  partition: number;
  offset: number;
  key: string | null;
  receivedAt: string;
  failedAt: string;
  attempts: number;
  error: string;
  headers: Record<string, string | null>;
  /** Null where the bytes cannot be decoded. */
  value: unknown;
  /** The original bytes, in base64. */
  bytes: string | null;
}

export interface Tally {
  count: number;
  causes: { cause: string; count: number }[];
}

/** Errors that differ only in their numbers and ids are one cause. */
export const causeOf = (error = ''): string => error.replace(/\b[\da-f-]{16,}\b|\d+\.\d+|\d{4,}/gi, '#');

export function tally(picked: Noted[]): Tally {
  const counts = new Map<string, number>();
  for (const { error } of picked) counts.set(causeOf(error), (counts.get(causeOf(error)) ?? 0) + 1);
  const causes = [...counts].map(([cause, count]) => ({ cause, count }));
  return { count: picked.length, causes: causes.sort((one, other) => other.count - one.count) };
}

export async function present(
  { id, envelope, progress }: Stored,
  decoder: EventDecoder<unknown>,
): Promise<DeadLetter> {
  const { topic, partition, offset, timestamp, key, value, headers } = envelope;
  return {
    id,
    topic,
    partition,
    offset,
    key: key?.toString() ?? null,
    receivedAt: new Date(timestamp).toISOString(),
    failedAt: new Date(progress.failedAt!).toISOString(),
    attempts: progress.attempts,
    error: progress.error ?? '',
    headers: Object.fromEntries(headers.map(([name, bytes]) => [name, bytes?.toString() ?? null])),
    value: (await eventIn(envelope, decoder)) ?? null,
    bytes: value?.toString('base64') ?? null,
  };
}
