import { refuseTruck } from '../../../schemas/locations.ts';
import { FileError, shown } from '../../base/files/file-error.ts';
import { DATE_ORDERS, type DateOrder } from './dates.ts';
import { speedUnitIn, type SpeedUnit } from './speed-units.ts';
import { findZone, type LocalZone } from './zones.ts';

/** The flags of `milepost import`, as the user typed them. */
export interface ImportOptions {
  timezone?: string;
  columns?: string;
  truck?: string;
  speedUnit?: string;
  dateOrder?: string;
  format?: string;
}

const FORMATS = ['csv', 'jsonl', 'geojson', 'gpx'] as const;
export type Format = (typeof FORMATS)[number];

export interface Settings {
  zone?: LocalZone;
  speedUnit?: SpeedUnit;
  dateOrder?: DateOrder;
  format?: Format;
}

/** Checks the flags that mean the same whatever the file holds. */
export function readOptions({ timezone, truck, speedUnit, dateOrder, format }: ImportOptions): Settings {
  const refusal = truck === undefined ? undefined : refuseTruck(truck);
  if (refusal) throw new FileError(`--truck ${shown(truck)}: ${refusal}.`);
  return {
    zone: flag(
      '--timezone',
      timezone,
      findZone,
      'a name such as America/New_York, UTC, or an offset such as +02:00',
    ),
    speedUnit: flag('--speed-unit', speedUnit, speedUnitIn, 'm/s, km/h, mph or knots'),
    dateOrder: flag('--date-order', dateOrder, oneOf(DATE_ORDERS), DATE_ORDERS.join(', ')),
    format: flag('--format', format, oneOf(FORMATS), FORMATS.join(', ')),
  };
}

function flag<T>(
  name: string,
  text: string | undefined,
  read: (text: string) => T | undefined,
  known: string,
) {
  if (text === undefined) return undefined;
  const value = read(text);
  if (value === undefined) throw new FileError(`${name} ${shown(text)} is not known; use ${known}.`);
  return value;
}

const oneOf =
  <T extends string>(values: readonly T[]) =>
  (text: string) =>
    values.find((value) => value === text.toLowerCase());
