import { shown } from '../files/file-error.ts';

export const NOTHING = /^(?:null|n\/a|#n\/a|\\n|-+)$/i;

/** A cell's value, without the marks that keep a spreadsheet from taking it for a number. */
export function cellValue(written = ''): string | undefined {
  const cell = written.trim();
  return cell && !NOTHING.test(cell) ? cell.replace(/^'(?=\d)|^="(.*)"$/, '$1') : undefined;
}

/** Many ids round to the same number, and would be taken for one. */
export const refuseRounded = (role: string, id: string): string | undefined =>
  /^\d(?:[.,]\d+)?E\+\d+$/i.test(id)
    ? `${role}: ${shown(id)} was rounded by a spreadsheet; format the column as text and export it again`
    : undefined;
