import { z } from 'zod';

export interface Place {
  lat: number;
  lon: number;
}

export const EARTH_RADIUS = 6_371_008.8;
export const RADIAN = Math.PI / 180;

const latitude = z.number().min(-90, 'has a latitude outside ±90').max(90, 'has a latitude outside ±90');
const longitude = z.number();

const numbers = <Parts extends z.ZodType<unknown, number[]>>(form: string, parts: Parts) =>
  z
    .string()
    .regex(
      new RegExp(`^${form.replace(/\w+/g, String.raw` ?-?\d{1,4}(\.\d+)?(e-\d+)?`)}$`),
      `must be ${form}, in degrees`,
    )
    .transform((given) => given.split(',').map(Number))
    .pipe(parts);

export const placeShape = numbers(
  'lat,lon',
  z.tuple([latitude, longitude]) as z.ZodType<[number, number], number[]>,
).transform(([lat, lon]): Place => ({ lat, lon }));

export type Box = [west: number, south: number, east: number, north: number];

export const boxShape = numbers(
  'west,south,east,north',
  z.tuple([longitude, latitude, longitude, latitude]) as z.ZodType<Box, number[]>,
).refine(([, south, , north]) => south <= north, 'has its south above its north');

export const eastward = (from: number, to: number): number => (((to - from) % 360) + 360) % 360;

/**
 * A box runs eastward from its west edge. Across the antimeridian, GeoJSON writes 170 to -170 and a map
 * writes 170 to 190; both work.
 */
export const isInBox = ({ lat, lon }: Place, [west, south, east, north]: Box): boolean =>
  lat >= south && lat <= north && (east - west >= 360 || eastward(west, lon) <= eastward(west, east));

/** The box that holds every place within some metres of one. */
export function boxAround({ lat, lon }: Place, metres: number): Box {
  const angle = metres / EARTH_RADIUS;
  const [south, north] = [lat - angle / RADIAN, lat + angle / RADIAN];
  if (south <= -90 || north >= 90) return [-180, Math.max(-90, south), 180, Math.min(90, north)];
  const wide = Math.asin(Math.min(1, Math.sin(angle) / Math.cos(lat * RADIAN))) / RADIAN;
  return [lon - wide, south, lon + wide, north];
}

export function metresBetween(one: Place, other: Place): number {
  const half =
    Math.sin(((other.lat - one.lat) * RADIAN) / 2) ** 2 +
    Math.cos(one.lat * RADIAN) *
      Math.cos(other.lat * RADIAN) *
      Math.sin(((other.lon - one.lon) * RADIAN) / 2) ** 2;
  return 2 * EARTH_RADIUS * Math.asin(Math.min(1, Math.sqrt(half)));
}

/** Most pairs are plainly near or plainly far, which takes no trigonometry to tell. */
export function isWithin(metres: number, one: Place, other: Place): boolean {
  const degrees = metres / (EARTH_RADIUS * RADIAN);
  const north = Math.abs(other.lat - one.lat);
  if (north > degrees) return false;
  return north + Math.abs(other.lon - one.lon) <= degrees || metresBetween(one, other) <= metres;
}
