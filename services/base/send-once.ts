import { LRUCache } from 'lru-cache';

/** Sends end one by one, and each would otherwise make its own requests to look up and to record. */
export const SEND_SPACING_MS = 25;

/** `send` gives the outcome to record, or nothing if there is none yet, as when it was sent before or must wait. */
export type SendOnce<Outcome> = (id: string, send: () => Promise<Outcome | undefined>) => Promise<void>;

/**
 * Closes two ways to a repeated send. Copies of an event share a partition, and so a process: they
 * take turns, and the second finds the first one's record. And an outcome that could not be recorded
 * is kept, so that the next try records it and does not send again.
 */
export function sendOnce<Outcome extends object>(
  record: (outcome: Outcome) => Promise<unknown>,
): SendOnce<Outcome> {
  const running = new Map<string, Promise<void>>();
  const unrecorded = new LRUCache<string, Outcome>({ max: 20_000 });

  const attempt: SendOnce<Outcome> = async (id, send) => {
    const outcome = unrecorded.get(id) ?? (await send());
    if (!outcome) return;
    try {
      await record(outcome);
      unrecorded.delete(id);
    } catch (error) {
      unrecorded.set(id, outcome);
      throw error;
    }
  };

  return async (id, send) => {
    for (let earlier; (earlier = running.get(id));) await earlier.catch(() => {});
    const done = attempt(id, send);
    running.set(id, done);
    try {
      await done;
    } finally {
      running.delete(id);
    }
  };
}
