import type { AnyBulkWriteOperation, Db } from 'mongodb';
import { findAll } from '../../base/find-by-id.ts';
import { piecesOf } from '../../base/pieces.ts';
import { revise } from '../../base/revise.ts';
import { bucketId, bucketPrefix } from '../history/documents.ts';
import { gather, type ReceivedReport, type TruckSlots } from '../history/gather.ts';
import { BUCKET_SLOTS, bucketOf, type WindowSettings } from '../history/window.ts';
import { backendsOf } from './backends.ts';
import { copiesOf, type Copy, emptyCopy, mergeSlots, type Slots, windowEndsOf } from './copies.ts';

interface Visit extends Pick<Slots, 'starts'> {
  tenant: string;
  /** The window's start, counted from the bucket's. */
  first: number;
  dropped: Set<number>;
}

const TRUCKS_AT_ONCE = 1000;

/**
 * Marks the slots that reports change as pending, or with `again` all that they touch, and drops what leaves
 * the windows. Any order, and any number of repeats, leave the same values.
 */
export async function recordReports(
  db: Db,
  window: WindowSettings,
  reports: ReceivedReport[],
  { again = false } = {},
): Promise<void> {
  const { trucks, bytes } = gather(reports, window);
  for (const some of piecesOf(trucks, TRUCKS_AT_ONCE)) await recordTrucks(db, window, some, bytes, again);
}

async function recordTrucks(
  db: Db,
  window: WindowSettings,
  trucks: TruckSlots[],
  bytes: Buffer,
  again: boolean,
): Promise<void> {
  const ends = await findAll(
    windowEndsOf(db),
    trucks.map(({ key }) => key),
  );
  const startOf = (end: number): number => Math.max(0, end - window.slots + 1);
  const visits = new Map<string, Visit>();
  const moved = new Map<string, number>();
  const removals: AnyBulkWriteOperation<Copy>[] = [];
  const unsent = new Map<string, number>();
  const countUnsent = (tenant: string, count: number): unknown =>
    count > 0 && unsent.set(tenant, (unsent.get(tenant) ?? 0) + count);

  for (const [index, { key, tenant, truck, newestBucket, buckets }] of trucks.entries()) {
    const prefix = bucketPrefix(tenant, truck);
    const formerEnd = ends[index]?.slot ?? -1;
    const last = buckets.get(newestBucket)!.findLastIndex((start) => start !== undefined);
    const end = Math.max(formerEnd, newestBucket * BUCKET_SLOTS + last);
    const [formerStart, start] = [startOf(formerEnd), startOf(end)];
    const visit = (bucket: number, starts: Visit['starts']): unknown =>
      visits.set(bucketId(prefix, bucket), {
        tenant,
        starts,
        first: start - bucket * BUCKET_SLOTS,
        dropped: new Set(),
      });

    if (end > formerEnd) moved.set(key, end);
    if (start > formerStart) {
      const lastLeft = bucketOf(Math.min(start - 1, formerEnd));
      for (let bucket = bucketOf(formerStart); bucket <= lastLeft; bucket++) visit(bucket, []);
    }
    if (formerEnd >= 0 && bucketOf(start) > bucketOf(formerStart)) {
      const behind = { $gte: bucketId(prefix, 0), $lt: bucketId(prefix, bucketOf(start)) };
      removals.push({ deleteMany: { filter: { _id: behind } } });
    }
    for (const [bucket, starts] of buckets) {
      if (bucket >= bucketOf(start)) visit(bucket, starts);
      // New slots that later ones of the same batch push out at once.
      const [after, before] = [formerEnd - bucket * BUCKET_SLOTS, start - bucket * BUCKET_SLOTS];
      if (!again) countUnsent(tenant, starts.filter((_start, slot) => slot > after && slot < before).length);
    }
  }

  const now = new Date();
  await revise(copiesOf(db), [...visits.keys()], (stored, id) => {
    const { tenant, starts, first, dropped } = visits.get(id)!;
    const merged = mergeSlots(stored ?? emptyCopy(id, tenant), { starts, bytes }, { first, again, now });
    for (const slot of merged.dropped) dropped.add(slot);
    return merged.copy;
  });
  if (removals.length > 0) await copiesOf(db).bulkWrite(removals, { ordered: false });
  // After the buckets, so that a repeat of a write that was cut short still finds what has left the window.
  await revise(windowEndsOf(db), [...moved.keys()], (stored, _id) => ({
    ...stored,
    _id,
    slot: Math.max(moved.get(_id)!, stored?.slot ?? 0),
  }));

  for (const { tenant, dropped } of visits.values()) countUnsent(tenant, dropped.size);
  await Promise.all(
    [...unsent].map(([_id, dropped]) => backendsOf(db).updateOne({ _id }, { $inc: { dropped } })),
  );
}
