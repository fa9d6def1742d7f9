import { csvRowReader, type CsvRow } from './csv-rows.ts';

export interface CsvLayout {
  separator: string;
  header: string[] | undefined;
  width: number;
  /** The data starts on this line. */
  firstLine: number;
}

// The comma comes last and so loses ties: it also occurs inside numbers and addresses.
const SEPARATORS = ['\t', ';', '|', ','];
const ROWS_TO_SEARCH = 100;

const startsWithNumber = (cell: string) => /^[-+]?\d/.test(cell);
const best = <T>(items: T[], score: (item: T) => number): T | undefined =>
  items.toSorted((a, b) => score(b) - score(a))[0];

/**
 * Finds the separator and the header in the first lines of a file. The header is the row with the most
 * names that the caller knows; what stands above it is a title.
 */
export function findCsvLayout(head: string, isColumnName: (cell: string) => boolean): CsvLayout {
  const declared = /^"?sep=(.)"?[,;\t]*[\r\n]/i.exec(head)?.[1];
  const readings = (declared ? [declared] : SEPARATORS).map((separator) => {
    const rows = csvRowReader(separator)(head, false).slice(declared ? 1 : 0, ROWS_TO_SEARCH);
    return { separator, rows, ...usualWidth(rows) };
  });

  const headers = readings.flatMap(({ separator, rows }) =>
    rows
      .filter(({ cells }) => !cells.some((cell) => /^-?\d+[.,]\d+$/.test(cell)))
      .map((row) => ({ separator, row, known: row.cells.filter(isColumnName).length })),
  );
  const named = best(headers, ({ known }) => known);
  if (named && named.known >= 2) return withHeader(named.separator, named.row);

  const { separator, rows, width } = best(readings, ({ count }) => count)!;
  const firstData = rows.find(({ cells, problem }) => problem ?? cells.some(startsWithNumber));
  const firstFull = rows.find(({ cells }) => cells.length >= width && cells.filter(Boolean).length > 1);
  if (firstFull && !firstFull.cells.some(startsWithNumber)) return withHeader(separator, firstFull);
  return { separator, header: undefined, width, firstLine: (firstData ?? rows[0])?.line ?? Infinity };
}

function withHeader(separator: string, { cells, line }: CsvRow): CsvLayout {
  return { separator, header: cells.map((name) => name.trim()), width: cells.length, firstLine: line + 1 };
}

/** The most common number of cells, and how many rows have it. */
function usualWidth(rows: CsvRow[]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows) {
    if (cells.length > 1) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  }
  const [width, count] = best([...counts], ([, count]) => count) ?? [1, 0];
  return { width, count };
}
