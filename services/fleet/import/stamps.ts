import type { Cell } from '../../base/files/table.ts';
import type { Columns } from './column-names.ts';
import { readDate, type DateOrder, type DateReading } from './dates.ts';
import { readNumber } from './numbers.ts';
import type { LocalZone } from './zones.ts';

/** A time as it is written, before the file's zone and date order are applied. */
export interface Stamp {
  date: DateReading;
  sinceMidnight: number;
  /** Milliseconds ahead of UTC; undefined for a local time. */
  offset: number | undefined;
}

export interface TimeRules {
  zone: LocalZone | undefined;
  dateOrder: DateOrder | undefined;
}

export const MIDNIGHT = /[T ]0?0:00(?::00(?:\.0+)?)?Z?$|\s12:00(?::00)? ?AM$/i;

const ISO = /^\d{4}-\d\d-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{3})?Z?$/;
const WRITTEN =
  /^(.{6,32}?)(?:T|,? +|_)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,3})\d*)?)?\s?(?:([AP])\.?M\.?)? ?(Z|UTC|GMT)?(?:([+-])(\d\d?):?([0-5]\d)?)?(?: UTC|\[[\w/+-]+\])?$/i;
const COMPACT = /^((?:19|20)\d{6}|\S{8,10}(?= ))[T ]?(\d\d)(\d\d)(\d\d)(?=$|[.Z+-])/;
// Spreadsheets show 1710496800 as 1.71E+09, and save it so.
const ROUNDED = /^\d(?:[.,]\d{0,5})?e/i;
const DAY_COUNT = /^[34]\d{4}\b/;
const EPOCH_RANGE = [Date.UTC(1990, 0), Date.UTC(2100, 0)] as const;

const dates = new Map<string, DateReading | undefined>();

function cachedDate(text: string): DateReading | undefined {
  const known = dates.get(text);
  if (known !== undefined || dates.has(text)) return known;
  if (dates.size >= 10_000) dates.clear();
  return dates.set(text, readDate(text)).get(text);
}

/** A row's time as one text, also where the date and the time of day stand apart. */
export function timeText(cells: Cell[], { at, date, time }: Columns): string {
  if (at !== undefined) return String(cells[at] ?? '').trim();
  return `${String(cells[date!] ?? '').replace(MIDNIGHT, '')} ${cells[time!] ?? ''}`.trim();
}

export function readStamp(text: string): Stamp | undefined {
  if (ISO.test(text)) return readIso(text);
  const match = WRITTEN.exec(text.includes(':') ? text : text.replace(COMPACT, '$1 $2:$3:$4'));
  if (!match) return readEpoch(text);
  const [, day, hours, minutes, seconds = '0', fraction, half, utc, sign, zoneHours, zoneMinutes = '0'] =
    match;
  const date = cachedDate(day!);
  const hour = half ? (+hours! % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : +hours!;
  const sinceMidnight =
    ((hour * 60 + +minutes!) * 60 + +seconds) * 1000 + (fraction ? +fraction.padEnd(3, '0') : 0);
  const exists = +minutes! < 60 && +seconds < 60 && sinceMidnight <= 86_400_000 && !(half && +hours! > 12);
  if (date === undefined || !exists || (sign && +zoneHours! > 14)) return undefined;
  if (!sign) return { date, sinceMidnight, offset: utc || text.endsWith(' UTC') ? 0 : undefined };
  return {
    date,
    sinceMidnight,
    offset: (+zoneHours! * 60 + +zoneMinutes) * (sign === '-' ? -60_000 : 60_000),
  };
}

/** The usual form has each part in a fixed place, and so needs no copy of each. */
function readIso(text: string): Stamp | undefined {
  const date = cachedDate(text.slice(0, 10));
  if (date === undefined) return undefined;
  const digit = (index: number): number => text.charCodeAt(index) - 0x30;
  const pair = (index: number): number => digit(index) * 10 + digit(index + 1);
  const milliseconds = text.length > 20 ? pair(20) * 10 + digit(22) : 0;
  const sinceMidnight = ((pair(11) * 60 + pair(14)) * 60 + pair(17)) * 1000 + milliseconds;
  return { date, sinceMidnight, offset: text.endsWith('Z') ? 0 : undefined };
}

// Within the range, seconds, milliseconds, microseconds and nanoseconds cannot be mistaken for each other.
function readEpoch(text: string): Stamp | undefined {
  const count = readNumber(text);
  const micros = count < 1e10 ? count * 1e6 : count < 1e13 ? count * 1e3 : count < 1e16 ? count : count / 1e3;
  const at = Math.floor(Math.round(micros) / 1e3);
  const plausible = at >= EPOCH_RANGE[0] && at < EPOCH_RANGE[1] && !ROUNDED.test(text);
  return plausible ? { date: at, sinceMidnight: 0, offset: 0 } : undefined;
}

/** Epoch milliseconds, or the reason why the text gives no single instant. */
export function readTime(text: string, { zone, dateOrder }: TimeRules): number | string {
  const stamp = readStamp(text);
  if (!stamp) {
    if (ROUNDED.test(text)) return 'was rounded by a spreadsheet; export the column as text';
    if (DAY_COUNT.test(text)) return "looks like a spreadsheet's day count; format the column as a date";
    if (cachedDate(text) !== undefined) return 'has no time of day';
    return 'is not a date and time such as 2024-03-15T10:00:00Z, nor an epoch time';
  }
  const day = typeof stamp.date === 'number' ? stamp.date : dateOrder && stamp.date[dateOrder];
  if (day === undefined) return `is no date in the order ${dateOrder ?? 'of this file'}; see --date-order`;
  const wall = day + stamp.sinceMidnight;
  if (stamp.offset !== undefined) return wall - stamp.offset;
  return zone ? zone.toInstant(wall) : 'has no time zone; give it with --timezone';
}
