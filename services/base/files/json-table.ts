import { FileError, shown } from './file-error.ts';
import type { JsonItem } from './json-values.ts';
import type { Cell, Chunk, Row, Table } from './table.ts';
import { fileContains } from './text-file.ts';

type Items = () => AsyncIterable<Chunk<JsonItem>>;

const MOST_COLUMNS = 1000;
const DEEPEST = 4;

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * JSON objects as a table, with a column for every key in the file; nested keys read `position.lat`.
 * `envelope` lists the keys that occur in the file but never in its items.
 */
export async function openJsonTable(path: string, items: Items, envelope: string[] = []): Promise<Table> {
  const header = await findColumns(path, items, envelope);
  const keyPaths = [...header.values()];
  const toRow = ({ line, value, problem }: JsonItem): Row =>
    isObject(value)
      ? { line, cells: keyPaths.map((keys) => cellAt(value, keys)) }
      : { line, cells: [], problem: problem ?? `${shown(JSON.stringify(value))} is not a JSON object` };
  return {
    header: [...header.keys()],
    width: header.size,
    async *read() {
      for await (const { bytesRead, rows } of items()) yield { bytesRead, rows: rows.map(toRow) };
    },
  };
}

async function findColumns(path: string, items: Items, envelope: string[]): Promise<Map<string, string[]>> {
  const columns = new Map<string, string[]>();
  const collect = (object: Record<string, unknown>, parents: string[]) => {
    for (const [key, value] of Object.entries(object)) {
      const keys = [...parents, key];
      if (!isObject(value)) columns.set(keys.join('.'), keys);
      else if (keys.length < DEEPEST) collect(value, keys);
    }
  };

  let searched = false;
  for await (const { rows } of items()) {
    for (const { value } of rows) if (isObject(value)) collect(value, []);
    if (columns.size > MOST_COLUMNS) {
      throw new FileError(
        `${path} has over ${MOST_COLUMNS} different keys; records should share their keys.`,
      );
    }
    if (searched || columns.size === 0) continue;
    // Most files show all their keys at once. A text search proves it without parsing the rest.
    const known = [...new Set([...envelope, ...[...columns.values()].flat()])];
    const names = known.map((key) => key.replace(/\W/g, '\\$&')).join('|');
    if (!(await fileContains(path, new RegExp(`"(?<!"(?:${names})")\\s*:`)))) break;
    searched = true;
  }
  return columns;
}

function cellAt(object: Record<string, unknown>, keys: string[]): Cell {
  let value: unknown = object;
  for (const key of keys) value = isObject(value) ? value[key] : undefined;
  if (typeof value === 'string' || typeof value === 'number') return value;
  return value == null || isObject(value) ? undefined : JSON.stringify(value);
}
