import type { Collection, Db } from 'mongodb';

/** A part of Milepost without which a truck's silence means nothing. */
type Part = 'api' | 'kafka';

export interface Uptime {
  _id: Part;
  since: Date;
  seenAt: Date;
}

export const BEAT_MS = 2000;
const DOWN_AFTER_MS = 10_000;

export const uptimesOf = (db: Db): Collection<Uptime> => db.collection('uptimes');

/** Notes that a part works now. After a gap, its uptime starts again. */
export async function beat(db: Db, _id: Part): Promise<void> {
  const now = new Date();
  const unbroken = { $gt: ['$seenAt', new Date(now.getTime() - DOWN_AFTER_MS)] };
  const update = { since: { $cond: [unbroken, '$since', now] }, seenAt: { $max: ['$seenAt', now] } };
  await uptimesOf(db).updateOne({ _id }, [{ $set: update }], { upsert: true });
}

/** The time in which a truck could have been heard without a break, if there is one. */
export function listeningTime(uptimes: Uptime[]): { from: number; to: number } | undefined {
  if (uptimes.length < 2) return undefined;
  return {
    from: Math.max(...uptimes.map(({ since }) => since.getTime())),
    to: Math.min(...uptimes.map(({ seenAt }) => seenAt.getTime())),
  };
}
