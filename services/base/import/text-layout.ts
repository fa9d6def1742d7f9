import { type CsvLayout, findCsvLayout } from '../files/csv-layout.ts';
import { csvRowReader } from '../files/csv-rows.ts';

const ROWS_TO_SEARCH = 100;

/**
 * The layout of a table of text. There, numbers cannot tell data from a header or a title, so only known
 * names make a header, and a file without one is data from its first row.
 */
export function findTextLayout(head: string, isColumnName: (cell: string) => boolean): CsvLayout {
  const { separator, width } = findCsvLayout(head, isColumnName);
  const rows = csvRowReader(separator)(`${head}\n`, false)
    .slice(/^"?sep=/i.test(head) ? 1 : 0, ROWS_TO_SEARCH)
    .map((row) => ({ ...row, known: row.cells.filter(isColumnName).length }));

  const mostKnown = rows.toSorted((one, other) => other.known - one.known)[0];
  // One known word may be chance, so it counts only at the top, and not beside an address or a number.
  const top = rows.find(
    ({ cells }) => cells.length >= width && (width === 1 || cells.slice(1).some(Boolean)),
  );
  const isHeader = top?.known && !top.cells.some((cell) => /@|^\+?\d{5}/.test(cell));
  const header = mostKnown && mostKnown.known > 1 ? mostKnown : isHeader ? top : undefined;
  return header
    ? { separator, header: header.cells, width: header.cells.length, firstLine: header.line + 1 }
    : { separator, header: undefined, width, firstLine: rows[0]?.line ?? Infinity };
}
