import type { Watch } from '../watches.ts';
import type { Episode } from './episode.ts';
import { Journey } from './journey.ts';
import { between, eachFix, firstAt, merge, type Packed } from './packed.ts';

/** A fix that arrives later than this raises no event. */
export const LATE_MS = 6 * 3_600_000;
// The newest fix can be a little ahead of the clock.
const REACH_MS = LATE_MS + 600_000;
const CHECKPOINT_MS = LATE_MS / 2;

/** A saved journey that has had every fix up to `after`. */
export interface Checkpoint {
  after: number;
  saved?: string;
}

/** How far a truck has been followed. */
export interface Progress {
  now: Checkpoint;
  /** Oldest first. A late fix is fitted in by going on again from one of these. */
  earlier: Checkpoint[];
}

export interface Step {
  progress: Progress;
  /** The episodes of the same stretch, without and with the new fixes. */
  before: Episode[];
  after: Episode[];
}

export function startProgress(firstFixAt: number): Progress {
  const now = { after: firstFixAt - REACH_MS };
  return { now, earlier: [now] };
}

/** The fixes that are recent enough to be followed. Older ones count in reports alone. */
export const inReach = ({ earlier }: Progress, fixes: Packed): Packed =>
  between(fixes, earlier[0]!.after + 1);

export const checkpointFor = ({ now, earlier }: Progress, at: number): Checkpoint =>
  [...earlier, now].findLast(({ after }) => after < at)!;

/** Follows a truck through new fixes. `known` must hold its others since their checkpoint. */
export function follow(progress: Progress, known: Packed, fixes: Packed, watch: Watch, truck: string): Step {
  const fresh = inReach(progress, fixes);
  if (fresh.length === 0) return { progress, before: [], after: [] };
  const start = checkpointFor(progress, firstAt(fresh));
  const old = between(known, start.after + 1, progress.now.after);

  const without = new Journey(watch, truck, start.saved);
  eachFix(old, (fix) => without.add(fix));

  const journey = new Journey(watch, truck, start.saved);
  const earlier = progress.earlier.filter(({ after }) => after <= start.after);
  let { after } = start;
  eachFix(old.length > 0 ? merge([old, fresh]) : fresh, (fix) => {
    const newPeriod = Math.floor(fix.at / CHECKPOINT_MS) > Math.floor(after / CHECKPOINT_MS);
    if (newPeriod && after > earlier.at(-1)!.after) earlier.push({ after, saved: journey.save() });
    journey.add(fix);
    after = fix.at;
  });

  const oldest = Math.max(
    0,
    earlier.findLastIndex((each) => each.after < after - REACH_MS),
  );
  return {
    progress: { now: { after, saved: journey.save() }, earlier: earlier.slice(oldest) },
    before: without.episodes,
    after: journey.episodes,
  };
}
