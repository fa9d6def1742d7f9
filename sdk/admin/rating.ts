export type Rating = 'OK' | 'WARN' | 'STALL' | 'STOP' | 'REWIND' | 'PAUSED';

export interface Sample {
  at: number;
  /** The sum of the committed offsets, and of the partitions' ends. */
  committed: number;
  end: number;
  lag: number;
}

export interface GroupFacts {
  members: number;
  paused: boolean;
  /** What a member says is wrong. */
  trouble?: string;
  /** Oldest first, ending with the present. */
  samples: Sample[];
}

const WINDOW_MS = 60_000;
const MIN_SPAN_MS = 20_000;

/** Rates a group by the trend of its lag over the last minute, so that no threshold needs tuning. */
export function rate({ members, paused, trouble, samples }: GroupFacts): { rating: Rating; cause?: string } {
  const now = samples.at(-1)!;
  const window = samples.filter(({ at }) => at >= now.at - WINDOW_MS);
  const first = window[0]!;

  if (paused) return { rating: 'PAUSED', cause: 'An operator has paused it.' };
  if (members > 0 && trouble) return { rating: 'STALL', cause: trouble };
  if (now.lag === 0) return { rating: 'OK' };
  if (members === 0) return { rating: 'STOP', cause: 'It is behind and has no member.' };
  if (window.some(({ committed }) => committed > now.committed)) {
    return { rating: 'REWIND', cause: 'Its offsets were moved back, and it has not caught up yet.' };
  }
  // A group that is merely busy has long passed the end that it saw a while ago.
  const earlier = window.filter(({ at }) => at <= now.at - MIN_SPAN_MS).at(-1);
  if (earlier && earlier.lag > 0 && earlier.committed === now.committed) {
    return { rating: 'STALL', cause: 'Its members commit nothing; a handler may be hanging.' };
  }
  if (earlier && now.lag > first.lag && now.committed < earlier.end) {
    return { rating: 'WARN', cause: 'Its lag is growing: events arrive faster than it handles them.' };
  }
  return { rating: 'OK' };
}
