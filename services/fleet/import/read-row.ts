import { cleanFix, refuseFix, refuseTruck, type Point } from '../../../schemas/locations.ts';
import { shown } from '../../base/files/file-error.ts';
import type { Cell, Row } from '../../base/files/table.ts';
import type { Columns } from './column-names.ts';
import { readDegrees, readNumber } from './numbers.ts';
import { readSpeed, type SpeedUnit } from './speed-units.ts';
import { readTime, timeText, type TimeRules } from './stamps.ts';

export interface Position {
  line: number;
  truck: string;
  fix: Point;
}

/** All that has been decided about a file. */
export interface Reading extends TimeRules {
  columns: Columns;
  speedUnit: SpeedUnit;
  truck: string | undefined;
}

const isBlank = (cell: Cell) => cell === undefined || cell === '';
const notDegrees = (name: string, cell: Cell) =>
  isBlank(cell)
    ? `the ${name} is missing`
    : `${name} ${shown(cell)} is not a number of degrees, such as -33.87`;

/** Returns a function that gives a row's position, or the reason to reject it. `tell` hears of dropped values. */
export function rowReader(
  reading: Reading,
  tell: (note: string) => void,
): (row: Row, now: number) => Position | string {
  const { columns, speedUnit } = reading;
  const optional = (role: 'speed' | 'heading' | 'accuracy', read: (cell: Cell) => number) => {
    const index = columns[role];
    let told = false;
    return ({ line, cells }: Row): number | null => {
      if (index === undefined || isBlank(cells[index])) return null;
      const value = read(cells[index]);
      if (!Number.isNaN(value)) return value;
      if (!told)
        tell(`Line ${line}: ${role} ${shown(cells[index])} is not a number. Such rows are kept without it.`);
      told = true;
      return null;
    };
  };
  const speed = optional('speed', (cell) => readSpeed(cell, speedUnit));
  const heading = optional('heading', readNumber);
  const accuracy = optional('accuracy', readNumber);

  return (row, now) => {
    const { line, cells, problem } = row;
    if (problem) return problem;

    const [latCell, lonCell] = [cells[columns.lat!], cells[columns.lon!]];
    const lat = readDegrees(latCell, 'NS');
    if (Number.isNaN(lat)) return notDegrees('latitude', latCell);
    const lon = readDegrees(lonCell, 'EW');
    if (Number.isNaN(lon)) return notDegrees('longitude', lonCell);

    const time = timeText(cells, columns);
    if (time === '') return 'the time is missing';
    const at = readTime(time, reading);
    if (typeof at === 'string') return `time ${shown(time)} ${at}`;

    const id = reading.truck ?? cells[columns.truck!] ?? '';
    if (typeof id === 'number' && !Number.isSafeInteger(id)) {
      return `truck id ${id} cannot be read exactly as a number; write it in quotes`;
    }
    const truck = String(id);
    const fix = { at, lat, lon, speed: speed(row), heading: heading(row), accuracy: accuracy(row) };
    const refusal = refuseTruck(truck) ?? refuseFix(fix, now);
    if (!refusal) return { line, truck, fix: cleanFix(fix) as Point };
    const swapped = Math.abs(lat) > 90 && Math.abs(lat) <= 180 && Math.abs(lon) <= 90;
    return swapped ? `${refusal}; if the columns are swapped, name them with --columns` : refusal;
  };
}
