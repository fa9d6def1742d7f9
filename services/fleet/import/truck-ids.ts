import { FileError, shown } from '../../base/files/file-error.ts';
import type { Cell, Row, Table } from '../../base/files/table.ts';

/** `--truck` renames a file's one truck. Merging a whole fleet into one history could not be undone. */
export async function requireOneTruck(path: string, table: Table, column: number): Promise<void> {
  let first: Cell;
  for await (const { rows } of table.read()) {
    for (const { line, cells, problem } of rows) {
      const id = cells[column];
      if (problem || id === undefined || id === '' || id === (first ??= id)) continue;
      throw new FileError(
        `${path} line ${line}: the file has several trucks (${shown(first)}, ${shown(id)}); leave out --truck, or merge them with --columns truck=-.`,
      );
    }
  }
}

/** Notes on ids that the user may not expect. */
export function describeIds(sample: Row[], column: number, fileTruck: string | undefined): string[] {
  const ids = sample.map(({ cells }) => String(cells[column]));
  if (fileTruck !== undefined && ids.includes(fileTruck)) {
    return [
      `The tracks belong to truck ${shown(fileTruck)}, after the file's name; --truck gives another id.`,
    ];
  }
  const mangled = ids.find((id) => /^\d+\.0$|^\d\.\d+e\+\d+$/i.test(id));
  return mangled
    ? [`Truck ids such as ${shown(mangled)} are kept as written; did a spreadsheet change them?`]
    : [];
}
