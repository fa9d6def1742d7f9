import { Queue } from '../queue.ts';
import { MAX_DELAY_MS } from './backoff.ts';
import type { Entry, Lane } from './entry.ts';

interface Hooks {
  /** An entry waits behind another, and must be put in the journal. */
  hold(entry: Entry): void;
  /** There is work to take. */
  ready(): void;
}

/** Decides what is handled next: retries that are due, then each topic by its rank, and each key in order. */
export class Scheduler {
  readonly #byKey: boolean;
  readonly #hooks: Hooks;
  readonly #lanes = new Map<string, Lane>();
  readonly #due = new Queue<Lane>();
  readonly #ready: Queue<Lane>[];
  readonly #timers = new Set<NodeJS.Timeout>();
  #stopped = false;

  constructor(byKey: boolean, sources: number, hooks: Hooks) {
    this.#byKey = byKey;
    this.#hooks = hooks;
    this.#ready = [this.#due, ...Array.from({ length: sources }, () => new Queue<Lane>())];
  }

  add(entry: Entry): void {
    const key = this.#byKey ? entry.key : null;
    const known = key === null ? undefined : this.#lanes.get(key);
    const lane = (entry.lane = known ?? { key, head: entry, tail: entry, held: false });
    if (known) known.tail = known.tail!.next = entry;
    else if (key !== null) this.#lanes.set(key, lane);

    if (lane.held) this.#hooks.hold(entry);
    else if (entry.progress?.writer) this.hold(lane);
    if (!known) this.#schedule(lane);
  }

  hold(lane: Lane): void {
    if (lane.held) return;
    lane.held = true;
    for (let entry = lane.head; entry; entry = entry.next) if (!entry.finished) this.#hooks.hold(entry);
  }

  /**
   * Up to `size` entries that are due, lane by lane. Their lanes go to nobody else until they are handed back.
   * A lane whose next entry is not `wanted` is dropped.
   */
  take(size: number, wanted?: (entry: Entry) => boolean): Entry[] | undefined {
    let taken: Entry[] | undefined;
    for (const queue of this.#ready) {
      for (let lane = queue.shift(); lane; lane = queue.shift()) {
        for (let entry = lane.head; entry; entry = entry.next) {
          if (entry.finished) continue;
          if ((entry !== lane.head && entry.dueAt > Date.now()) || (wanted && !wanted(entry))) break;
          // An empty list would grow to sixteen places for its one entry.
          if (taken) taken.push(entry);
          else taken = [entry];
          if (taken.length >= size) return taken;
        }
      }
    }
    return taken;
  }

  /** `first` puts what is unfinished ahead of the rest, as after an outage. */
  handBack(taken: Entry[], first: boolean): void {
    let previous: Lane | undefined;
    for (const { lane } of taken) {
      if (lane === previous) continue;
      previous = lane;
      while (lane.head?.finished) {
        const done = lane.head;
        lane.head = done.next;
        done.next = undefined; // A dead entry in the old heap must not keep its successors alive.
      }
      if (lane.head) this.#schedule(lane, first);
      else if (lane.key !== null) this.#lanes.delete(lane.key);
    }
  }

  stopTimers(): void {
    this.#stopped = true;
    for (const timer of this.#timers) clearTimeout(timer);
  }

  #schedule(lane: Lane, first = false): void {
    const { dueAt, source } = lane.head!;
    const wait = dueAt && dueAt - Date.now();
    if (wait <= 0) {
      (first || dueAt ? this.#due : this.#ready[source.rank + 1]!).push(lane);
    } else if (!this.#stopped) {
      const wake = (): void => {
        this.#timers.delete(timer);
        this.#schedule(lane);
        this.#hooks.ready();
      };
      const timer = setTimeout(wake, Math.min(wait, MAX_DELAY_MS));
      this.#timers.add(timer);
    }
  }
}
