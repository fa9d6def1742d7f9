interface Origin {
  busy: number;
  waiting: Set<(admitted: boolean) => void>;
  crowdedUntil: number;
}

const PATIENCE_MS = 2000;
export const CROWDED_MS = 10_000;

/**
 * Caps the requests to each origin. Most browsers share one push service, so those over the cap wait their
 * turn. Waiting takes up the channel's slots too, so once a wait runs out, the rest are turned away at once.
 */
export class OriginSlots {
  readonly #origins = new Map<string, Origin>();
  readonly #cap: number;

  constructor(cap: number) {
    this.#cap = cap;
  }

  /** Whoever gets a slot must `release` it. */
  take(name: string): boolean | Promise<boolean> {
    const origin = this.#origins.get(name) ?? { busy: 0, waiting: new Set(), crowdedUntil: 0 };
    this.#origins.set(name, origin);
    if (origin.busy < this.#cap) {
      origin.busy++;
      return true;
    }
    if (Date.now() < origin.crowdedUntil) return false;

    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        origin.crowdedUntil = Date.now() + CROWDED_MS;
        for (const each of origin.waiting) each(false);
      }, PATIENCE_MS);
      const answer = (admitted: boolean): void => {
        clearTimeout(timer);
        origin.waiting.delete(answer);
        resolve(admitted);
      };
      origin.waiting.add(answer);
    });
  }

  release(name: string): void {
    const origin = this.#origins.get(name)!;
    const [next] = origin.waiting;
    if (next) next(true);
    else if (--origin.busy === 0) this.#origins.delete(name);
  }
}
