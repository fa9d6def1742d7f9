import type { Point } from '../../../schemas/locations.ts';
import { isWithin } from '../trucks/area.ts';

const POOR_ACCURACY = 100;
// About 250 km/h, with some slack for two fixes that are close in time.
const TOP_SPEED = 70;
const SLACK = 200;
const JUMPS_TO_BELIEVE = 3;
const BELIEVE_AFTER_MS = 60_000;

/** `elsewhere`: the jumps have gone on for so long that the truck must be there. */
export type Verdict = 'vague' | 'jump' | 'elsewhere' | 'sound';

/** The last fix that was believed, and the jumps since. */
export interface Trust {
  last?: Point;
  jumps: number;
}

/** Judges a truck's next fix, and moves `trust` on. */
export function judge(trust: Trust, fix: Point): Verdict {
  if ((fix.accuracy ?? 0) > POOR_ACCURACY) return 'vague';
  const { last = fix } = trust;
  const ms = fix.at - last.at;
  const reachable = isWithin(SLACK + (TOP_SPEED * ms) / 1000, last, fix);
  if (!reachable && (++trust.jumps < JUMPS_TO_BELIEVE || ms < BELIEVE_AFTER_MS)) return 'jump';
  trust.last = fix;
  trust.jumps = 0;
  return reachable ? 'sound' : 'elsewhere';
}

/** Of a truck's points, oldest first, those that it cannot have reached. */
export function jumpsAmong(points: Point[]): Set<Point> {
  const trust: Trust = { jumps: 0 };
  return new Set(points.filter((point) => judge(trust, point) === 'jump'));
}
