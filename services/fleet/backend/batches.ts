import type { Db } from 'mongodb';
import type { z } from 'zod';
import { cleanFix } from '../../../schemas/locations.ts';
import { newId } from '../../base/ids.ts';
import { revise } from '../../base/revise.ts';
import { bucketId, bucketPrefix, truckOfBucket } from '../history/documents.ts';
import { gather } from '../history/gather.ts';
import { isoOf, type pointShape, showPoint } from '../history/show-point.ts';
import { readSlot, SLOT_BYTES } from '../history/slot.ts';
import { slotOf, type WindowSettings } from '../history/window.ts';
import type { Batch } from './backends.ts';
import { confirmSlots, copiesOf, countDropped, type Slots } from './copies.ts';

/** `slot` is the time at which the slot starts. */
export type SyncedLocation = z.infer<typeof pointShape> & { truck: string; slot: string };

export const locationsOf = ({ body }: Pick<Batch, 'body'>): SyncedLocation[] =>
  (JSON.parse(body) as { locations: SyncedLocation[] }).locations;

/** Up to `limit` pending slots, the longest waiting first, of buckets that were waiting `before` a time. */
export async function nextBatch(
  db: Db,
  window: WindowSettings,
  tenant: string,
  { limit, before }: { limit: number; before: Date },
): Promise<Batch | undefined> {
  const madeAt = new Date();
  const locations: SyncedLocation[] = [];
  let cut: string | undefined;
  for await (const { _id, values, pending } of copiesOf(db).find(
    { tenant, since: { $lt: before } },
    { sort: { since: 1, _id: 1 }, limit, batchSize: 500 },
  )) {
    const truck = truckOfBucket(_id);
    const room = limit - locations.length;
    for (const index of pending.slice(0, room)) {
      const point = readSlot(values.buffer as Buffer, index * SLOT_BYTES);
      const slot = isoOf(slotOf(point.at, window) * window.slotSeconds * 1000);
      locations.push({ truck, slot, ...showPoint(point) });
    }
    if (pending.length > room) cut = _id;
    if (pending.length >= room) break;
  }
  if (locations.length === 0) return undefined;
  return { id: newId('batch'), body: JSON.stringify({ locations }), count: locations.length, madeAt, cut };
}

/** Clears what the backend has confirmed. Gives how many of those slots had been counted as dropped meanwhile. */
export async function confirmBatch(
  db: Db,
  window: WindowSettings,
  tenant: string,
  batch: Batch,
): Promise<number> {
  const reports = locationsOf(batch).map(({ truck, at, ...fix }) => ({
    event: { tenant, truck, fixes: [cleanFix({ ...fix, at: Date.parse(at) })] },
    receivedAt: 0,
  }));
  const { trucks, bytes } = gather(reports, window);
  const sent = new Map<string, Slots>();
  for (const { truck, buckets } of trucks) {
    for (const [bucket, starts] of buckets)
      sent.set(bucketId(bucketPrefix(tenant, truck), bucket), { starts, bytes });
  }

  const dropped = new Map<string, number>();
  await revise(copiesOf(db), [...sent.keys()], (stored, id) => {
    dropped.set(id, countDropped(stored, sent.get(id)!));
    // All else that is pending in a bucket which went whole came later, and is the next run's.
    return stored && confirmSlots(stored, sent.get(id)!, id === batch.cut ? stored.since! : batch.madeAt);
  });
  return [...dropped.values()].reduce((sum, count) => sum + count, 0);
}
