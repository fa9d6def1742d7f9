import { z } from 'zod';
import type { Point } from '../../../schemas/locations.ts';
import { DAY_MS } from './window.ts';

const measure = z.number().optional();
export const pointShape = z.looseObject({
  at: z.string(),
  lat: z.number(),
  lon: z.number(),
  speed: measure,
  heading: measure,
  accuracy: measure,
});

const padded = (count: number, digits: number): string[] =>
  Array.from({ length: count }, (_none, number) => String(number).padStart(digits, '0'));
const SIXTY = padded(60, 2);
const MINUTES = padded(24, 2).flatMap((hour) => SIXTY.map((minute) => `${hour}:${minute}:`));
const MILLISECONDS = padded(1000, 3).map((digits) => `.${digits}Z`);
let latest = { day: NaN, text: '' };

/** As `toISOString`, which costs more than all the rest of showing a point. */
export function isoOf(at: number): string {
  const day = Math.floor(at / DAY_MS);
  if (day !== latest.day) latest = { day, text: new Date(at).toISOString().replace(/T.*/, 'T') };
  const ms = at - day * DAY_MS;
  const second = Math.floor(ms / 1000);
  return latest.text + MINUTES[Math.floor(second / 60)]! + SIXTY[second % 60]! + MILLISECONDS[ms % 1000]!;
}

export const showPoint = ({ at, lat, lon, speed, heading, accuracy }: Point): z.infer<typeof pointShape> => ({
  at: isoOf(at),
  lat,
  lon,
  speed: speed ?? undefined,
  heading: heading ?? undefined,
  accuracy: accuracy ?? undefined,
});
