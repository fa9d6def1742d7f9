import { findCsvLayout } from './csv-layout.ts';
import { csvRowReader } from './csv-rows.ts';
import type { Table } from './table.ts';
import { readHead, readWholeLines } from './text-file.ts';

/** Opens a CSV file with any usual separator. `isColumnName` tells the header from title rows and data. */
export async function openCsv(
  path: string,
  isColumnName: (cell: string) => boolean,
  findLayout = findCsvLayout,
): Promise<Table> {
  const { separator, header, width, firstLine } = findLayout(await readHead(path), isColumnName);
  return {
    header,
    width,
    async *read() {
      const readRows = csvRowReader(separator);
      for await (const { text, bytesRead, last } of readWholeLines(path)) {
        const rows = readRows(text, last).filter(({ line }) => line >= firstLine);
        for (const row of rows) {
          // One separator too many moves every later value into the wrong column.
          if (row.cells.length > width && row.cells.slice(width).some(Boolean)) {
            row.problem = `the row has ${row.cells.length} values for ${width} columns; put quotes around a value that holds ${JSON.stringify(separator)}`;
          }
        }
        yield { bytesRead, rows };
      }
    },
  };
}
