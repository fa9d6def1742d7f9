import { extname, parse } from 'node:path';
import { openCsv } from '../../base/files/csv-table.ts';
import { FileError } from '../../base/files/file-error.ts';
import { openJsonTable } from '../../base/files/json-table.ts';
import { readJsonDocument, readJsonLines } from '../../base/files/json-values.ts';
import type { Table } from '../../base/files/table.ts';
import { readHead } from '../../base/files/text-file.ts';
import { isColumnName } from './column-names.ts';
import { expandFeatures, GEOJSON_KEYS } from './geojson-features.ts';
import { openGpx } from './gpx-table.ts';
import type { Format } from './options.ts';

const BY_EXTENSION: Record<string, Format> = {
  '.csv': 'csv',
  '.tsv': 'csv',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.geojson': 'geojson',
  '.gpx': 'gpx',
};
const ONE_OBJECT_A_LINE = /^\{.*\}[ \t]*(?:[\r\n]|$)/;

/** Opens a file of any format as a table. `fileTruck` is the id given to rows of a format that has none. */
export async function openTable(
  path: string,
  chosen?: Format,
): Promise<{ table: Table; fileTruck?: string }> {
  const head = (await readHead(path)).trim();
  if (head === '') throw new FileError(`${path} is empty.`);
  const format = chosen ?? BY_EXTENSION[extname(path).toLowerCase()] ?? formatOf(head);
  if (format === 'csv') return { table: await openCsv(path, isColumnName) };
  if (format === 'gpx') {
    const fileTruck = parse(path).name;
    return { table: openGpx(path, fileTruck), fileTruck };
  }
  const selector = selectorFor(head, format);
  const items = () => expandFeatures(selector ? readJsonDocument(path, selector) : readJsonLines(path));
  return { table: await openJsonTable(path, items, head.includes('"geometry"') ? GEOJSON_KEYS : []) };
}

function formatOf(head: string): Format {
  if (head.startsWith('<')) return 'gpx';
  if (ONE_OBJECT_A_LINE.test(head)) return 'jsonl';
  return /^(?:\{|\[\s*[{\]])/.test(head) ? 'geojson' : 'csv';
}

/** Where a JSON document keeps its records; undefined for one record a line. */
function selectorFor(head: string, format: Format): string | undefined {
  if (/^\[\s*[{\]]/.test(head)) return '$.*';
  if (/"FeatureCollection"|"features"\s*:\s*\[\s*\{/.test(head)) return '$.features.*';
  return format === 'jsonl' ? undefined : '$';
}
