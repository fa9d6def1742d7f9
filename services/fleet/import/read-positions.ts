import { stat } from 'node:fs/promises';
import { FileError } from '../../base/files/file-error.ts';
import type { Table } from '../../base/files/table.ts';
import type { ImportOptions } from './options.ts';
import { planReading } from './plan-reading.ts';
import { rowReader, type Position } from './read-row.ts';

export { FileError, type ImportOptions, type Position };

export interface PositionChunk {
  bytesRead: number;
  positions: Position[];
  rejected: { line: number; reason: string }[];
}

export interface PositionFile {
  bytes: number;
  /** What the user should be told. Reading the chunks can append to it. */
  notes: string[];
  /** Throws a FileError where the rest of the file is beyond reading, as when XML or JSON is cut off. */
  chunks: AsyncIterable<PositionChunk>;
}

/** Opens a CSV, JSON Lines, GeoJSON or GPX file. Whatever is ambiguous, anywhere in it, throws a FileError here. */
export async function openPositionFile(path: string, options: ImportOptions): Promise<PositionFile> {
  const file = await stat(path).catch((cause: NodeJS.ErrnoException) => {
    throw new FileError(`${path} ${cause.code === 'ENOENT' ? 'does not exist' : cause.message}.`, { cause });
  });
  // The check before the import reads ahead, which would use up a pipe.
  if (!file.isFile()) throw new FileError(`${path} is a folder or a pipe; give the path of one file.`);
  const { table, reading, notes } = await planReading(path, options);
  const readRow = rowReader(reading, (note) => notes.push(note));
  return { bytes: file.size, notes, chunks: readChunks(table, readRow) };
}

async function* readChunks(
  table: Table,
  readRow: ReturnType<typeof rowReader>,
): AsyncGenerator<PositionChunk> {
  for await (const { bytesRead, rows } of table.read()) {
    const chunk: PositionChunk = { bytesRead, positions: [], rejected: [] };
    const now = Date.now();
    for (const row of rows) {
      const result = readRow(row, now);
      if (typeof result === 'string') chunk.rejected.push({ line: row.line, reason: result });
      else chunk.positions.push(result);
    }
    yield chunk;
  }
}
