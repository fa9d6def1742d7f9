import type { Collection, Db } from 'mongodb';
import { pause } from '../../sdk/index.ts';
import { merged } from './merged.ts';

export const limitsOf = (db: Db): Collection<{ _id: string; now: number; freeAt: number }> =>
  db.collection('rateLimits');

/**
 * Spaces calls evenly at a rate that holds across processes. Each call books the next free moment in
 * MongoDB, by its clock, and waits for it.
 */
export function rateLimit(db: Db, name: string, perSecond: number): (signal?: AbortSignal) => Promise<void> {
  const limits = limitsOf(db);
  const stepMs = 1000 / perSecond;

  const book = merged(async (calls: unknown[]) => {
    const now = { $toDouble: '$$NOW' };
    const update = [{ $set: { now, freeAt: { $add: [{ $max: ['$freeAt', now] }, calls.length * stepMs] } } }];
    // A booking that a failover loses costs nothing, so it does not wait for the journal.
    const booked = (await limits.findOneAndUpdate({ _id: name }, update, {
      upsert: true,
      returnDocument: 'after',
      writeConcern: { w: 1 },
    }))!;
    return calls.map((_call, index) => booked.freeAt - booked.now - (calls.length - index) * stepMs);
  });

  return async (signal) => {
    const waitMs = await book(undefined);
    if (waitMs >= 1) await pause(waitMs, signal);
    signal?.throwIfAborted();
  };
}
