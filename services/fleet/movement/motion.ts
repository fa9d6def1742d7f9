import { isWithin, metresBetween } from '../trucks/area.ts';
import { type Episode, type Moment, momentOf } from './episode.ts';

export const STOP_MS = 180_000;
const STOP_METRES = 100;
const LEAVE_METRES = 200;
const SILENCE_MS = 600_000;
const WALKING_SPEED = 2;
// Bounds the state of a truck that reports very often.
const ARRIVAL_STEP_MS = 5000;

/** Whether a truck drives or stands. */
export interface Motion {
  /** The trip or stop that is under way. */
  current: Episode;
  /** On a trip: the fixes that every later one has stayed near, so where a stop may yet turn out to begin. */
  arrivals: (Moment & { metres: number })[];
}

/** Closes the current trip or stop, and gives the next. */
function turn(motion: Motion, kind: 'trip' | 'stop', start: Moment, begun: Episode[]): Episode {
  motion.current.end = start;
  motion.arrivals = [];
  begun.push((motion.current = { kind, start }));
  return motion.current;
}

function noteArrival({ arrivals, current }: Motion, { at, lat, lon }: Moment): void {
  const step = Math.floor(at / ARRIVAL_STEP_MS) * ARRIVAL_STEP_MS;
  if (!arrivals.some((each) => each.at >= step)) arrivals.push({ at, lat, lon, metres: current.metres! });
}

/** Takes a truck from one believed fix to the next. The trips and stops that begin are added to `begun`. */
export function move(motion: Motion, last: Moment, fix: Moment, begun: Episode[]): void {
  const metres = metresBetween(last, fix);
  const ms = fix.at - last.at;
  // A phone that was off, as opposed to one that drove through a dead spot.
  const slept = ms > SILENCE_MS && metres < (WALKING_SPEED * ms) / 1000;

  if (motion.current.kind === 'trip') {
    motion.arrivals = motion.arrivals.filter((each) => isWithin(STOP_METRES, each, fix));
    const arrival = motion.arrivals[0];
    if (arrival && fix.at - arrival.at >= STOP_MS) {
      // What it seemed to drive since then was drift.
      motion.current.metres = arrival.metres + metresBetween(arrival, fix);
      turn(motion, 'stop', momentOf(fix, arrival.at), begun);
      return;
    }
    if (!slept) {
      motion.current.metres! += metres;
      return noteArrival(motion, fix);
    }
    turn(motion, 'stop', momentOf(last, last.at), begun);
  }

  const place = motion.current.start;
  const away = metresBetween(place, fix);
  if (away <= LEAVE_METRES) return;
  turn(motion, 'trip', momentOf(place, slept ? fix.at : last.at), begun).metres = away;
  noteArrival(motion, fix);
}

/** Puts a truck where it cannot have driven, which adds no distance. */
export function relocate(motion: Motion, last: Moment, fix: Moment, begun: Episode[]): void {
  motion.arrivals = [];
  if (motion.current.kind === 'trip') return noteArrival(motion, fix);
  motion.current.end = momentOf(motion.current.start, last.at);
  begun.push((motion.current = { kind: 'stop', start: momentOf(fix, fix.at), found: true }));
}
