import type { EventDecoder } from '../kafka/decoder.ts';
import { eventIn, type Stored } from '../stage/envelope.ts';
import type { DeadLetter } from './reports.ts';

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
