import { FileError, shown } from '../../base/files/file-error.ts';
import type { Table } from '../../base/files/table.ts';
import { fileContains } from '../../base/files/text-file.ts';
import type { Columns } from './column-names.ts';
import { DATE_ORDERS, type DateOrder } from './dates.ts';
import { readStamp, timeText, type TimeRules } from './stamps.ts';

// Text that could raise a doubt. These may match too much, which only costs time, but never too little.
const ZONELESS = String.raw`\d:\d\d(?<![+-]\d\d:\d\d)(?![\d:.]* ?(?:Z|UTC|GMT|[+-]\d\d))|\b(?:19|20)\d{6}[T ]?\d{6}\b`;
const ANY_ORDER = String.raw`\b\d\d?[-/.]\d\d?[-/.]\d\d`;
const AGAINST: Record<DateOrder, string> = {
  dmy: String.raw`\b\d\d?[-/.](?:1[3-9]|[23]\d)[-/.]\d\d|\b(?:3[2-9]|[4-9]\d)[-/.]\d\d?[-/.]\d\d`,
  mdy: String.raw`\b(?:1[3-9]|[2-9]\d)[-/.]\d\d?[-/.]\d\d`,
  ymd: ANY_ORDER,
};

/**
 * Makes sure that every time in the file has one meaning, and finds the date order where the dates prove it.
 * Rows are parsed only while a text search of the whole file finds something that could change the verdict.
 */
export async function settleTimes(
  path: string,
  table: Table,
  columns: Columns,
  given: TimeRules,
): Promise<TimeRules & { note?: string }> {
  if (given.zone && given.dateOrder) return given;
  let orders: readonly DateOrder[] = DATE_ORDERS;
  let proof: string | undefined;
  let doubt: string | undefined;
  let searched: string | undefined;

  for await (const { rows } of table.read()) {
    for (const { line, cells, problem } of rows) {
      const text = timeText(cells, columns);
      const stamp = problem ? undefined : readStamp(text);
      if (!stamp) continue;
      const here = () => `line ${line}: ${shown(text)}`;
      if (stamp.offset === undefined && !given.zone) {
        throw new FileError(
          `${path} ${here()} has no time zone; give it, as in --timezone UTC or --timezone America/New_York.`,
        );
      }
      const { date } = stamp;
      if (given.dateOrder || typeof date === 'number') continue;
      const fitting = orders.filter((order) => date[order] !== undefined);
      if (fitting.length === 0) {
        throw new FileError(
          `${path} ${here()} has day and month in another order than ${proof}; choose with --date-order dmy or mdy.`,
        );
      }
      if (fitting.length < orders.length) proof = here();
      if (fitting.some((order) => date[order] !== date[fitting[0]!])) doubt ??= here();
      orders = fitting;
    }

    const suspects = given.zone ? [] : [ZONELESS];
    if (!given.dateOrder) suspects.push(orders.length === 1 ? AGAINST[orders[0]!] : ANY_ORDER);
    const pattern = suspects.join('|');
    if (pattern !== searched && !(await fileContains(path, new RegExp(pattern)))) break;
    searched = pattern;
  }

  if (doubt && orders.length > 1) {
    throw new FileError(
      `${path} ${doubt} does not show which number is the day; choose with --date-order ${orders.join(' or ')}.`,
    );
  }
  if (!proof) return given;
  return {
    ...given,
    dateOrder: orders[0],
    note: `Dates are read in the order ${orders[0]}, going by ${proof}.`,
  };
}
