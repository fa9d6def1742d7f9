import type { Chunk } from '../kafka/reader.ts';
import { detach, fromRecord, type Stored } from './envelope.ts';

/** Applies a retry or dead-letter topic's records to `present`, which then holds what no tombstone has removed. */
export async function collect<Kept>(
  chunks: AsyncIterable<Chunk>,
  keep: (stored: Stored, storedAt: number) => Kept,
  present = new Map<string, Kept>(),
): Promise<Map<string, Kept>> {
  for await (const { records } of chunks) {
    for (const record of records) {
      const stored = fromRecord(record);

      if (stored) present.set(stored.id, keep(stored, record.offset));
      else if (record.valueLength < 0) present.delete(record.keyText ?? '');
    }
  }
  return present;
}

export const keepWhole = (stored: Stored): Stored => ({ ...stored, envelope: detach(stored.envelope) });
