// Text that only looks guarded already ('=1) is guarded again. Otherwise reading could not undo the guard.
const FORMULA = /^['\s]*[=+\-@＝＋－＠]|^'*[\t\r]/;

/** Puts an apostrophe before text that a spreadsheet would run as a formula. */
export const guardFormula = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

/** The exact inverse of `guardFormula`. Any other leading apostrophe is part of the text. */
export const unguardFormula = (cell: string): string =>
  cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
