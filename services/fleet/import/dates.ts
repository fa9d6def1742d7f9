import { DateTime } from 'luxon';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A date's midnight as if in UTC; for `01/02/2024`, that under each order in which the date exists. */
export type DateReading = number | Partial<Record<DateOrder, number>>;

const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$|^((?:19|20)\d\d)(\d\d)(\d\d)$/;
const ANY_ORDER = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)$/;
const WITH_MONTH_NAME = ['d MMM yyyy', 'd MMMM yyyy', 'MMM d yyyy', 'MMMM d yyyy', 'yyyy MMM d', 'd MMM yy'];

export function readDate(text: string): DateReading | undefined {
  const yearFirst = YEAR_FIRST.exec(text)?.slice(1).filter(Boolean).map(Number);
  if (yearFirst) return midnight(yearFirst[0]!, yearFirst[1]!, yearFirst[2]!);

  const [a, b, c] = ANY_ORDER.exec(text)?.slice(1).map(Number) ?? [];
  if (a !== undefined && b !== undefined && c !== undefined) {
    const dmy = midnight(fullYear(c), b, a);
    const mdy = midnight(fullYear(c), a, b);
    const ymd = midnight(fullYear(a), b, c);
    return (dmy ?? mdy ?? ymd) === undefined ? undefined : { dmy, mdy, ymd };
  }

  if (!/[a-z]{3}/i.test(text)) return undefined;
  const words = text
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*/i, '')
    .replace(/[-/.,\s]+/g, ' ')
    .trim();
  const readings = WITH_MONTH_NAME.map((form) =>
    DateTime.fromFormat(words, form, { zone: 'utc', locale: 'en-US' }),
  );
  return readings.find((date) => date.isValid)?.toMillis();
}

const fullYear = (year: number) => (year > 99 ? year : year + (year < 70 ? 2000 : 1900));

function midnight(year: number, month: number, day: number): number | undefined {
  const date = DateTime.utc(year, month, day);
  return date.isValid ? date.toMillis() : undefined;
}
