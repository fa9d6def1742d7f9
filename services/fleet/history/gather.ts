import type { Fix, LocationReport } from '../../../sdk/index.ts';
import { truckKey } from './documents.ts';
import { SLOT_BYTES, writeSlot } from './slot.ts';
import { BUCKET_SLOTS, bucketOf, slotOf, type WindowSettings } from './window.ts';

export interface ReceivedReport {
  event: LocationReport;
  receivedAt: number;
}

export interface TruckSlots {
  key: string;
  tenant: string;
  truck: string;
  newestBucket: number;
  /** For each bucket, where each slot's value starts in `bytes`. */
  buckets: Map<number, (number | undefined)[]>;
}

/** Boils a batch down to one value for each truck and slot, by the rule that MongoDB applies between batches. */
export function gather(
  reports: ReceivedReport[],
  window: WindowSettings,
): { trucks: TruckSlots[]; bytes: Buffer } {
  const bytes = Buffer.allocUnsafe(
    SLOT_BYTES * reports.reduce((count, { event }) => count + event.fixes.length, 0),
  );
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const trucks = new Map<string, TruckSlots>();
  let used = 0;
  let current: TruckSlots | undefined;

  function add({ buckets }: TruckSlots, at: number, fix: Fix): number {
    const slot = slotOf(at, window);
    const bucket = bucketOf(slot);
    let slots = buckets.get(bucket);
    if (!slots) buckets.set(bucket, (slots = new Array<number | undefined>(BUCKET_SLOTS)));
    const rival = slots[slot % BUCKET_SLOTS];
    writeSlot(view, used, at, fix);
    if (rival === undefined || bytes.compare(bytes, rival, rival + SLOT_BYTES, used, used + SLOT_BYTES) > 0) {
      slots[slot % BUCKET_SLOTS] = used;
      used += SLOT_BYTES;
    }
    return bucket;
  }

  for (const { event, receivedAt } of reports) {
    const { tenant, truck } = event;
    if (current?.truck !== truck || current.tenant !== tenant) {
      const key = truckKey(tenant, truck);
      current = trucks.get(key);
      if (!current) trucks.set(key, (current = { key, tenant, truck, newestBucket: 0, buckets: new Map() }));
    }
    for (const fix of event.fixes) {
      current.newestBucket = Math.max(current.newestBucket, add(current, fix.at ?? receivedAt, fix));
    }
  }
  return { trucks: [...trucks.values()], bytes };
}
