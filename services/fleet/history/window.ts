import type { Point } from '../../../schemas/locations.ts';

export interface WindowSettings {
  slotSeconds: number;
  slots: number;
}

export const DAY_MS = 86_400_000;
export const BUCKET_SLOTS = 48;

export const slotOf = (at: number, { slotSeconds }: WindowSettings): number =>
  Math.floor(at / (slotSeconds * 1000));

export const bucketOf = (slot: number): number => Math.floor(slot / BUCKET_SLOTS);

/** The window ends with the truck's newest fix, not with the clock, so a parked truck keeps its track. */
export const windowStart = (newestAt: number, window: WindowSettings): number =>
  (slotOf(newestAt, window) - window.slots + 1) * window.slotSeconds * 1000;

/** The oldest bucket that a window which ends anywhere in `newestBucket` can reach. */
export const oldestBucket = (newestBucket: number, { slots }: WindowSettings): number =>
  bucketOf(newestBucket * BUCKET_SLOTS - slots + 1);

/** Of a truck's stored points, oldest first, those in its window. */
export function clip(points: Point[], window: WindowSettings): Point[] {
  const start = points.length > 0 ? windowStart(points.at(-1)!.at, window) : 0;
  return points.filter(({ at }) => at >= start);
}
