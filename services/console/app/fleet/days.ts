import { formatTime } from '../kit/format.ts';

const QUARTER_MS = 900_000;
const DAY_MS = 86_400_000;

/** 2027-01-31 */
export const dayOf = (at: number | string, zone: string): string =>
  formatTime(at, zone, { dateStyle: 'short' }).split('/').reverse().join('-');

export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** By bisection, since a clock change can skip midnight. Every zone's offset is in quarters of an hour. */
export function startOfDay(day: string, zone: string): number {
  let [before, within] = [Date.parse(day) - DAY_MS, Date.parse(day) + DAY_MS];
  while (within - before > QUARTER_MS) {
    const middle = before + Math.floor((within - before) / QUARTER_MS / 2) * QUARTER_MS;
    if (dayOf(middle, zone) < day) before = middle;
    else within = middle;
  }
  return within;
}

/** The API's bounds for whole days. */
export const rangeOfDays = (first: string, last: string, zone: string): { from: string; to: string } => ({
  from: new Date(startOfDay(first, zone)).toISOString(),
  to: new Date(startOfDay(addDays(last, 1), zone) - 1).toISOString(),
});
