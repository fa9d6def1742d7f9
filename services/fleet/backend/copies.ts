import { Binary, type Collection, type Db } from 'mongodb';
import { startingWith } from '../../base/mongo.ts';
import type { Revised } from '../../base/replace-all.ts';
import { bucketPrefix, truckKey } from '../history/documents.ts';
import { SLOT_BYTES } from '../history/slot.ts';
import { BUCKET_SLOTS } from '../history/window.ts';

/**
 * One of history's buckets, under the same id, as the backend has it or is to get it. Confirmed values
 * stay, since only they can tell that a late fix is older, or that a replayed one is no change.
 */
export interface Copy extends Revised {
  tenant: string;
  /** Each slot's value; all zeros for none. */
  values: Binary;
  /** The slots that the backend has not confirmed, in order. */
  pending: number[];
  /** For the index, which holds only copies with pending slots: how many, and since when. */
  count?: number;
  since?: Date;
}

/** A truck's newest slot, where its window ends. */
export interface WindowEnd extends Revised {
  slot: number;
}

/** Some of a bucket's slots, as `gather` gives them. */
export interface Slots {
  starts: (number | undefined)[];
  bytes: Buffer;
}

export const copiesOf = (db: Db): Collection<Copy> => db.collection('backend_slots');
export const windowEndsOf = (db: Db): Collection<WindowEnd> => db.collection('backend_trucks');

const NO_VALUES = Buffer.alloc(BUCKET_SLOTS * SLOT_BYTES);

const valueAt = (bytes: Uint8Array, start: number): Uint8Array => bytes.subarray(start, start + SLOT_BYTES);

const withPending = (copy: Copy, pending: number[], since: Date): Copy => ({
  ...copy,
  pending,
  count: pending.length || undefined,
  since: pending.length > 0 ? since : undefined,
});

export const emptyCopy = (_id: string, tenant: string): Copy => ({
  _id,
  tenant,
  values: new Binary(NO_VALUES),
  pending: [],
});

/**
 * Takes in the values that are newer, which makes their slots pending; with `again`, the others' too. Pending
 * slots before `first` have left the window, and are `dropped`. Gives no copy if nothing changes.
 */
export function mergeSlots(
  stored: Copy,
  { starts, bytes }: Slots,
  { first, again, now }: { first: number; again: boolean; now: Date },
): { copy?: Copy; dropped: number[] } {
  const values = Buffer.from(stored.values.value());
  const dropped = stored.pending.filter((slot) => slot < first);
  const pending = new Set(stored.pending.slice(dropped.length));
  for (const slot of dropped) valueAt(values, slot * SLOT_BYTES).fill(0);

  for (const [slot, start] of starts.entries()) {
    if (start === undefined || slot < first) continue;
    const newer = Buffer.compare(valueAt(bytes, start), valueAt(values, slot * SLOT_BYTES)) > 0;
    if (newer) values.set(valueAt(bytes, start), slot * SLOT_BYTES);
    if (newer || again) pending.add(slot);
  }
  if (pending.size === stored.pending.length && values.equals(stored.values.value())) return { dropped };
  const inOrder = [...pending].sort((one, other) => one - other);
  return {
    copy: withPending({ ...stored, values: new Binary(values) }, inOrder, stored.since ?? now),
    dropped,
  };
}

/** Clears the slots that still have the value that was sent. What stays pending has waited `since`. */
export function confirmSlots(stored: Copy, { starts, bytes }: Slots, since: Date): Copy | undefined {
  const isSent = (slot: number): boolean =>
    starts[slot] !== undefined &&
    Buffer.compare(valueAt(bytes, starts[slot]), valueAt(stored.values.value(), slot * SLOT_BYTES)) === 0;
  const pending = stored.pending.filter((slot) => !isSent(slot));
  return stored.pending.length > 0 ? withPending(stored, pending, since) : undefined;
}

/** How many of some slots that were pending have been dropped. */
export function countDropped(stored: Copy | undefined, { starts }: Slots): number {
  const values = stored?.values.value() ?? NO_VALUES;
  return starts.filter((_start, slot) => !valueAt(values, slot * SLOT_BYTES).some(Boolean)).length;
}

export async function deleteCopies(db: Db, tenant: string, truck?: string): Promise<void> {
  const all = startingWith(`${tenant}/`);
  await copiesOf(db).deleteMany({
    _id: truck === undefined ? all : startingWith(bucketPrefix(tenant, truck)),
  });
  await windowEndsOf(db).deleteMany({ _id: truck === undefined ? all : truckKey(tenant, truck) });
}
