import { CsvError, parse, type Options } from 'csv-parse/sync';
import { unguardFormula } from './formula-guard.ts';
import type { Row } from './table.ts';
import { LINE_BREAK, splitLines } from './text-file.ts';

export interface CsvRow extends Row {
  cells: string[];
}

// A quote that stays open for longer is taken for a stray one, so it costs one row and not the file.
const LONGEST_ROW = 256 * 1024;
const FIRST_LINE = /[^\r\n]*(?:\r\n|\n|\r|$)/y;

/** Turns blocks of whole lines into rows that know their line. Rows without any value are left out. */
export function csvRowReader(separator: string): (text: string, last: boolean) => CsvRow[] {
  const options: Options = {
    delimiter: separator,
    record_delimiter: ['\n', '\r\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
  };
  let line = 1;
  let unfinished = '';

  return (block, last) => {
    const rows: CsvRow[] = [];
    let text = unfinished + block;
    unfinished = '';
    const guarded = text.includes("'");

    while (text !== '') {
      const plain = splitPlain(text, separator);
      const { records, error } = plain ? { records: plain } : parseUntilError(text, options);
      const firstLine = line;
      for (const cells of records) {
        if (cells.some(Boolean)) rows.push({ line, cells: guarded ? cells.map(unguardFormula) : cells });
        line += plain ? 1 : linesTaken(cells);
      }
      if (!error) break;
      text = dropLines(text, line - firstLine);
      if (error.code === 'CSV_QUOTE_NOT_CLOSED' && !last && text.length < LONGEST_ROW) {
        unfinished = text;
        break;
      }
      const problem = 'a quoted value does not end before the next separator; write a quote inside it as ""';
      rows.push({ line: line++, cells: [], problem });
      text = dropLines(text, 1);
    }
    return rows;
  };
}

/** Several times faster than parsing. Gives up when a quoted value holds a separator, a quote or a line break. */
function splitPlain(text: string, separator: string): string[][] | undefined {
  const records: string[][] = [];
  for (const line of splitLines(text)) {
    const cells: string[] = [];
    // On lines this short, `split` takes twice as long.
    for (let start = 0, end = 0; end >= 0; start = end + 1) {
      end = line.indexOf(separator, start);
      const cell = line.slice(start, end < 0 ? line.length : end).trim();
      if (!cell.startsWith('"')) cells.push(cell);
      else if (cell.indexOf('"', 1) === cell.length - 1) cells.push(cell.slice(1, -1));
      else return undefined;
    }
    records.push(cells);
  }
  return records;
}

function parseUntilError(text: string, options: Options): { records: string[][]; error?: CsvError } {
  try {
    return { records: parse(text, options) };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const to = Number(error.records);
    return { records: to > 0 ? parse(text, { ...options, to }) : [], error };
  }
}

function linesTaken(cells: string[]): number {
  let lines = 1;
  for (const cell of cells) if (LINE_BREAK.test(cell)) lines += cell.split(LINE_BREAK).length - 1;
  return lines;
}

function dropLines(text: string, count: number): string {
  FIRST_LINE.lastIndex = 0;
  for (let i = 0; i < count; i++) FIRST_LINE.test(text);
  return text.slice(FIRST_LINE.lastIndex);
}
