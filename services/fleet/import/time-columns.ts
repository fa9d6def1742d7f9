import { wordsOf } from '../../base/files/column-words.ts';
import type { Cell, Row } from '../../base/files/table.ts';
import { bestNamed } from './column-names.ts';
import { readDate } from './dates.ts';
import { MIDNIGHT, readStamp } from './stamps.ts';

type Kind = 'moment' | 'date' | 'clock' | 'empty' | 'other';

// Long numbers under these names look like epoch times and are not.
const COUNTER = /id$|\b(no|nr|number|phone|imei|serial|odometer|mileage|distance)\b/;

/** The candidates for the time, by names and by values: whole moments, or dates with times of day. */
export function timeCandidates(
  header: string[],
  free: number[],
  sample: Row[],
): { at: number[] } | { date: number[]; time: number[] } {
  const kinds = new Map(free.map((index) => [index, kindOf(sample.map(({ cells }) => cells[index]))]));
  const holding = (kind: Kind) => free.filter((index) => kinds.get(index) === kind);
  const namedOrAll = (role: 'date' | 'time', among: number[]) =>
    firstFilled(bestNamed(role, header, among), among);

  const named = bestNamed('at', header, holding('moment'));
  if (named.length > 0) return { at: named };

  const date = firstFilled(namedOrAll('date', holding('date')), bestNamed('date', header, holding('other')));
  const time = firstFilled(bestNamed('time', header, free), holding('clock'));
  if (date.length > 0 && time.some((index) => !date.includes(index))) return { date, time };

  const moments = holding('moment').filter((index) => !COUNTER.test(wordsOf(header[index] ?? '')));
  // A well-named column that starts empty or unreadable is not passed over for another: the user decides.
  const unproven = bestNamed('at', header, [...holding('empty'), ...holding('other')]);
  const byValue = moments.length > 0 ? [...unproven, ...namedOrAll('date', moments)] : [];
  return { at: firstFilled(byValue, bestNamed('at', header, free), date, bestNamed('date', header, free)) };
}

const firstFilled = (...lists: number[][]) => lists.find((list) => list.length > 0) ?? [];

function kindOf(cells: Cell[]): Kind {
  const values = cells
    .map((cell) => String(cell ?? '').trim())
    .filter(Boolean)
    .slice(0, 100);
  if (values.length === 0) return 'empty';
  const mostly = (test: (value: string) => boolean) => values.filter(test).length * 3 >= values.length;
  // Spreadsheets write a date as its midnight, with the real time in the next column.
  if (values.every((value) => readDate(value.replace(MIDNIGHT, '')) !== undefined)) return 'date';
  if (mostly((value) => readStamp(value) !== undefined)) return 'moment';
  if (mostly((value) => readDate(value) !== undefined)) return 'date';
  return mostly((value) => /^\d\d?:\d\d/.test(value)) ? 'clock' : 'other';
}
