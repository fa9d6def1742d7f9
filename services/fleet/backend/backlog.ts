import type { Db } from 'mongodb';
import { pause } from '../../../sdk/index.ts';
import type { Task } from '../../base/tasks.ts';
import { type Backend, backendsOf, GROUP } from './backends.ts';
import { copiesOf } from './copies.ts';

interface Sum {
  /** The tenant. */
  _id: string;
  copies: number;
  slots: number;
  since: Date;
}

/** From this many copies with pending slots, a status gives the task's count. */
export const MANY_COPIES = 500;
// So the counts take a fiftieth of a core. One that waited out an outage must not put off the next for long.
const REST_PER_MS = 50;
const LONGEST_GAP_MS = 60_000;

export const BY_WAIT = { tenant: 1, since: 1, _id: 1, count: 1 } as const;

const PENDING = { since: { $gte: new Date(0) } };
const SUM = { _id: '$tenant', copies: { $sum: 1 }, slots: { $sum: '$count' }, since: { $min: '$since' } };

const sumsOf = (db: Db, before: object[], after: object[] = []): Promise<Sum[]> =>
  copiesOf(db)
    .aggregate<Sum>([...before, { $group: SUM }, ...after], { hint: BY_WAIT })
    .toArray();

/** The pending slots, and since when the oldest has waited. */
export async function measureBacklog(
  db: Db,
  { _id, counted }: Backend,
): Promise<{ slots: number; since?: Date }> {
  const oldest = counted === undefined ? [] : [{ $sort: { since: 1 } }, { $limit: MANY_COPIES }];
  const [sum] = await sumsOf(db, [{ $match: { tenant: _id, ...PENDING } }, ...oldest]);
  if (!sum) return { slots: 0 };
  return sum.copies < MANY_COPIES ? sum : { ...sum, slots: Math.max(sum.slots, counted ?? 0) };
}

/** Counts the large backlogs, which a status would take long to add up. */
export function backlogTask(db: Db): Task {
  let anyLarge = true;
  async function run(signal: AbortSignal): Promise<void> {
    const start = performance.now();
    const large = await sumsOf(db, [{ $match: PENDING }], [{ $match: { copies: { $gte: MANY_COPIES } } }]);
    const tookMs = performance.now() - start;
    if (!anyLarge && large.length === 0) return;
    const shrunk = { counted: { $exists: true }, _id: { $nin: large.map(({ _id }) => _id) } };
    await backendsOf(db).bulkWrite([
      { updateMany: { filter: shrunk, update: { $unset: { counted: true } } } },
      ...large.map(({ _id, slots }) => ({
        updateOne: { filter: { _id, active: true }, update: { $set: { counted: slots } } },
      })),
    ]);
    anyLarge = large.length > 0;
    await pause(Math.min(LONGEST_GAP_MS, REST_PER_MS * tookMs), signal);
  }
  return { name: 'backend-backlogs', groups: [GROUP], everyMs: 2000, run };
}
