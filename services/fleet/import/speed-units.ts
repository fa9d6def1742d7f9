import { wordsOf } from '../../base/files/column-words.ts';
import type { Cell } from '../../base/files/table.ts';
import { readNumber } from './numbers.ts';

export interface SpeedUnit {
  name: string;
  metresPerSecond: number;
}

export const METRES_PER_SECOND: SpeedUnit = { name: 'm/s', metresPerSecond: 1 };

const SPELLINGS: [RegExp, SpeedUnit][] = [
  [/\b(km ?h|km hr|km per hour|kmph|kph)$/, { name: 'km/h', metresPerSecond: 1 / 3.6 }],
  [/\b(mph|mi h|miles per hour)$/, { name: 'mph', metresPerSecond: 0.44704 }],
  [/\b(knots?|kn|kts?|sog)$/, { name: 'knots', metresPerSecond: 1852 / 3600 }],
  [/\b(m ?s|mps|m sec|met(er|re)s per second)$/, METRES_PER_SECOND],
];

/** The unit that a text ends with: `kmh`, `Speed (km/h)`, `speedMph`. Ships' `SOG` is in knots. */
export function speedUnitIn(text: string): SpeedUnit | undefined {
  const words = wordsOf(text);
  return SPELLINGS.find(([spelling]) => spelling.test(words))?.[1];
}

/** A speed in m/s, or NaN. A unit in the cell itself (`45 km/h`) wins over the column's. */
export function readSpeed(cell: Cell, unit: SpeedUnit): number {
  const plain = readNumber(cell);
  if (!Number.isNaN(plain)) return plain * unit.metresPerSecond;
  const [, number, ownUnit = ''] = /^([\d.,]+)\s*([a-z/]+)$/i.exec(String(cell)) ?? [];
  return readNumber(number) * (speedUnitIn(ownUnit)?.metresPerSecond ?? NaN);
}
