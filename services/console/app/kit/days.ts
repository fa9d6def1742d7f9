import { formatTime } from './format.ts';

const QUARTER_MS = 900_000;
export const DAY_MS = 86_400_000;

/** The calendar day in a zone: 2027-01-31. */
export const dayIn = (zone: string, at: number | string = Date.now()): string =>
  formatTime(at, zone, { dateStyle: 'short' }).split('/').reverse().join('-');

export const isDay = (text?: string): text is string =>
  /^(19|2\d)\d\d-\d\d-\d\d$/.test(text ?? '') && !Number.isNaN(Date.parse(text!));

export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** By bisection, since a clock change can skip midnight. Every zone's offset is in quarters of an hour. */
export function startOfDay(day: string, zone: string): number {
  let [before, within] = [Date.parse(day) - DAY_MS, Date.parse(day) + DAY_MS];
  while (within - before > QUARTER_MS) {
    const middle = before + Math.floor((within - before) / QUARTER_MS / 2) * QUARTER_MS;
    if (dayIn(zone, middle) < day) before = middle;
    else within = middle;
  }
  return within;
}

/** The API's bounds for whole days. */
export const rangeOfDays = (first: string, last: string, zone: string): { from: string; to: string } => ({
  from: new Date(startOfDay(first, zone)).toISOString(),
  to: new Date(startOfDay(addDays(last, 1), zone) - 1).toISOString(),
});
