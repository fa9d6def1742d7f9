interface Lane {
  running: number;
  waiting: ((admitted: boolean) => void)[];
  /** How long a request takes, on average. */
  ms?: number;
  /** Sends away those that wait when no request ends. */
  stall: NodeJS.Timeout;
}

export const HANDLERS = 4096;
const LONGEST_WAIT_MS = 2000;
const ASSUMED_MS = 100;
// What one partner may hold while others have work too.
const LARGEST_SHARE = 0.75 * HANDLERS;

/** Each partner's own concurrency, in this process. Only what a partner can take soon may wait for it in a handler. */
export class Lanes {
  readonly #lanes = new Map<string, Lane>();

  /** Gives undefined, without running `work`, if the partner is too far behind. */
  async run<Value>(
    partner: string,
    concurrency: number,
    work: () => Promise<Value | undefined>,
  ): Promise<Value | undefined> {
    const lane = this.#lanes.get(partner) ?? this.#open(partner);
    if (lane.running < concurrency) lane.running++;
    else {
      const room = (concurrency * LONGEST_WAIT_MS) / (lane.ms ?? ASSUMED_MS);
      if (lane.waiting.length >= Math.min(room, this.#lanes.size > 1 ? LARGEST_SHARE : HANDLERS))
        return undefined;
      if (!(await new Promise((resolve) => lane.waiting.push(resolve)))) return undefined;
    }

    const startedAt = performance.now();
    try {
      const value = await work();
      const ms = performance.now() - startedAt;
      if (value !== undefined) lane.ms = 0.95 * (lane.ms ?? ms) + 0.05 * ms;
      return value;
    } finally {
      lane.stall.refresh();
      const next = lane.running <= concurrency && lane.waiting.shift();
      if (next) next(true);
      else lane.running--;
    }
  }

  #open(partner: string): Lane {
    const onStall = (): void => {
      if (lane.running === 0) this.#lanes.delete(partner);
      lane.ms = Math.max(lane.ms ?? 0, LONGEST_WAIT_MS);
      for (const waiter of lane.waiting.splice(0)) waiter(false);
    };
    const lane: Lane = { running: 0, waiting: [], stall: setTimeout(onStall, LONGEST_WAIT_MS).unref() };
    this.#lanes.set(partner, lane);
    return lane;
  }
}
