import { whole, wordsOf } from '../../base/files/column-words.ts';

export const ROLES = ['truck', 'at', 'date', 'time', 'lat', 'lon', 'speed', 'heading', 'accuracy'] as const;
export type Role = (typeof ROLES)[number];

/** The index of the column that plays each role. A file has either `at`, or `date` and `time`. */
export type Columns = Partial<Record<Role, number>>;

const VEHICLE = '(truck|vehicle|veh|device|tracker|unit|asset|bus|car|van|taxi|vessel|ship)';
const OF_FIX = '((gps|gnss|position|pos|location|loc|coords?|coordinates|geo|fix|point|attributes) )?';
const DEGREES = '( (deg|degrees?|dd|decimal|wgs 84))*';
const ZONE = '( (utc|gmt|local|iso|iso 8601|unix|epoch|s|ms|us|sec|seconds|millis|micros))*';
const EVENT =
  '(gps|fix|position|location|device|event|record|recorded|report|reported|base|utc|gmt|local|unix)';
const SPEED = `${OF_FIX}(ground )?(speed|spd|velocity|vel|sog|speed over ground)`;
const SPEED_UNIT =
  '(in )?(km h|km hr|kmph|kph|mph|mi h|knots?|kn|kts?|m s|mps|m sec|[a-z]+ per (hour|second))';

/** Names that say little: they may as well identify the row. */
export const VAGUE_TRUCK = whole('id|name');

// For each role, from the best name to the weakest. Two columns of the same rank are an ambiguity.
const NAMES: Record<Role, RegExp[]> = {
  truck: [
    whole(`${VEHICLE}( (id|identifier))?|mmsi`),
    whole(`${VEHICLE} (no|nr|num|number|code|ref|name|label)|fleet (no|number)|(device )?imei`),
    whole('(vehicle )?(vin|(licen[cs]e |number )?plate( number)?|registration|reg)|call sign'),
    VAGUE_TRUCK,
  ],
  at: [whole(`(${EVENT} )?(at|t|ts|tst|time|time stamp|date time|epoch|recorded at time)${ZONE}|utc`)],
  date: [whole(`(${EVENT} )?(date|day)${ZONE}`)],
  time: [whole(`(${EVENT} )?(time|time of day|clock)${ZONE}`)],
  lat: [
    /^geometry lat$/,
    whole(`${OF_FIX}lat(itude)?${DEGREES}`),
    whole(`${OF_FIX}y( coord)?`),
    /\blat(itude)?\b/,
  ],
  lon: [
    /^geometry lon$/,
    whole(`${OF_FIX}(lon|lng|long|longitude)${DEGREES}`),
    whole(`${OF_FIX}x( coord)?`),
    /\b(lon|lng|longitude)\b/,
  ],
  speed: [whole(`${SPEED}( ${SPEED_UNIT})?`), whole('km h|kph|mph|knots')],
  heading: ['heading|hdg', 'bearing', 'course( over ground)?|cog'].map((name) =>
    whole(`${OF_FIX}(${name})${DEGREES}`),
  ),
  accuracy: [whole(`${OF_FIX}(h |horizontal )?(accuracy|acc)( (m|meters|metres))?`)],
};

/** Those of the columns `among` that have the best name for a role. */
export function bestNamed(role: Role, header: string[], among: number[]): number[] {
  for (const name of NAMES[role]) {
    const found = among.filter((index) => name.test(wordsOf(header[index] ?? '')));
    if (found.length > 0) return found;
  }
  return [];
}

export function isColumnName(cell: string): boolean {
  const words = wordsOf(cell);
  return cell.length < 40 && ROLES.some((role) => NAMES[role].some((name) => name.test(words)));
}
