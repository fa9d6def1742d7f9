import { shown } from './file-error.ts';

/** Text, or a number where the format has numbers. A missing value is '' or absent. */
export type Cell = string | number | undefined;

export interface Row {
  /** The line of the file on which the row starts, from 1. */
  line: number;
  cells: Cell[];
  /** Why the row could not be read; its cells then mean nothing. */
  problem?: string;
}

export interface Chunk<T> {
  bytesRead: number;
  rows: T[];
}

export interface Table {
  /** Undefined when the file does not name its columns. */
  header: string[] | undefined;
  width: number;
  /** Reads the data rows from the start, each time it is called. */
  read(): AsyncIterable<Chunk<Row>>;
}

/** At least `count` readable rows from the start of a table, or all that it has. */
export async function sampleRows(table: Table, count: number): Promise<Row[]> {
  const sample: Row[] = [];
  for await (const { rows } of table.read()) {
    for (const row of rows) if (!row.problem) sample.push(row);
    if (sample.length >= count) break;
  }
  return sample;
}

/** Which column was taken for what, for the user to check. */
export function describeRoles(table: Table, columns: Partial<Record<string, number>>): string {
  const roles = Object.entries(columns).flatMap(([role, index]) =>
    index === undefined
      ? []
      : `${role} from ${table.header ? shown(table.header[index]) : `column ${index + 1}`}`,
  );
  return `Reading ${roles.join(', ')}.`;
}
