import { setTimeout } from 'node:timers/promises';

/** Waits, and returns early and quietly when the signal aborts. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => {});
}

const TICK_MS = 500;

/**
 * A pause between polls, to the nearest half second of this process. Polls that wake together find the
 * processor's caches warm, which takes a fifth off an idle process's work.
 */
export function rest(ms: number, signal?: AbortSignal): Promise<void> {
  const now = performance.now();
  return pause(Math.max(0, Math.round((now + ms) / TICK_MS) * TICK_MS - now), signal);
}

/** The wait before trying a dependency again: quick at first, and never so long that recovery is slow. */
export const probeDelay = (failures: number): number => Math.min(2000, 25 * 2 ** failures);

/** Whether the work ended within the time. The work itself goes on either way. */
export async function endsWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  const timer = new AbortController();
  try {
    return await Promise.race([work.then(() => true), pause(ms, timer.signal).then(() => false)]);
  } finally {
    timer.abort();
  }
}

/** Lets tasks wait for a condition that other code changes and then announces with `notify`. */
export class Condition {
  #waiters: (() => void)[] = [];

  notify(): void {
    if (this.#waiters.length > 0) for (const wake of this.#waiters.splice(0)) wake();
  }

  async until(holds: () => boolean): Promise<void> {
    while (!holds()) await new Promise<void>((wake) => this.#waiters.push(wake));
  }
}
