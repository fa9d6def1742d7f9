import type { Rejection } from '../../../sdk/index.ts';
import type { Table } from '../files/table.ts';

/** A table whose rows become the items of a bulk upsert. Whatever is ambiguous was refused on opening it. */
export interface ItemFile {
  path: string;
  table: Table;
  /** How the file is read, for the user to check. */
  notes: string[];
  /** A row's item, or why it has none. */
  itemOf(cells: string[]): object | string;
}

export interface ImportCounts {
  rows: number;
  accepted: number;
  rejected: number;
}

export interface Watcher {
  /** Called in the order of the lines. */
  reject(line: number, reason: string): void;
  progress?(bytesRead: number, counts: ImportCounts): void;
}

interface Entry {
  line: number;
  item: object | string;
}

const ROWS_PER_CHUNK = 2000;
// Together well within the limit of a request's body.
const BYTES_PER_CHUNK = 2_000_000;
const BYTES_PER_ITEM = 1_000_000;

/** Reads one chunk while the one before is stored. Chunks go in order, so a later row wins. */
export async function sendItems(
  file: ItemFile,
  upsert: (items: unknown[]) => Promise<Rejection[]>,
  watcher: Watcher,
): Promise<ImportCounts> {
  const counts = { rows: 0, accepted: 0, rejected: 0 };

  async function send(entries: Entry[], bytesRead: number): Promise<void> {
    const sound = entries.filter(({ item }) => typeof item !== 'string');
    const rejected = sound.length > 0 ? await upsert(sound.map(({ item }) => item)) : [];
    for (const { index, reason } of rejected) sound[index]!.item = reason;
    for (const { line, item } of entries) {
      if (typeof item === 'string') watcher.reject(line, item);
      counts[typeof item === 'string' ? 'rejected' : 'accepted']++;
    }
    counts.rows += entries.length;
    watcher.progress?.(bytesRead, counts);
  }

  let sending = Promise.resolve();
  try {
    for await (const { entries, bytesRead } of chunksOf(file)) {
      await sending;
      (sending = send(entries, bytesRead)).catch(() => {}); // The next round awaits it.
    }
  } finally {
    await sending;
  }
  return counts;
}

async function* chunksOf(file: ItemFile): AsyncGenerator<{ entries: Entry[]; bytesRead: number }> {
  let chunk = { entries: [] as Entry[], bytesRead: 0 };
  let bytes = 0;
  for await (const { rows, bytesRead } of file.table.read()) {
    for (const { line, cells, problem } of rows) {
      const item = problem ?? file.itemOf(cells as string[]);
      const size = Buffer.byteLength(JSON.stringify(item));
      chunk.entries.push({ line, item: size > BYTES_PER_ITEM ? 'the row holds more than 1 MB' : item });
      chunk.bytesRead = bytesRead;
      if ((bytes += size) < BYTES_PER_CHUNK && chunk.entries.length < ROWS_PER_CHUNK) continue;
      yield chunk;
      chunk = { entries: [], bytesRead };
      bytes = 0;
    }
  }
  yield chunk;
}
