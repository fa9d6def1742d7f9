import type { Fix, LocationReport } from '../../../sdk/index.ts';
import { PerTruck } from '../per-truck.ts';
import { truckKey } from './documents.ts';
import { SLOT_BYTES, writeSlot } from './slot.ts';
import { BUCKET_SLOTS, bucketOf, slotOf, type WindowSettings } from './window.ts';

export interface ReceivedReport {
  event: Pick<LocationReport, 'tenant' | 'truck' | 'fixes'>;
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

export interface Gathered {
  trucks: TruckSlots[];
  bytes: Buffer;
}

/** Boils a batch down to one value for each truck and slot, by the rule that MongoDB applies between batches. */
export function gather(reports: ReceivedReport[], window: WindowSettings): Gathered {
  const trucks = new PerTruck<TruckSlots>((tenant, truck) => ({
    key: truckKey(tenant, truck),
    tenant,
    truck,
    newestBucket: 0,
    buckets: new Map(),
  }));
  let bytes = Buffer.allocUnsafeSlow(SLOT_BYTES * reports.length);
  let view = new DataView(bytes.buffer);
  let used = 0;

  function add(truck: TruckSlots, at: number, fix: Fix): void {
    const slot = slotOf(at, window);
    const bucket = bucketOf(slot);
    let slots = truck.buckets.get(bucket);
    if (!slots) truck.buckets.set(bucket, (slots = new Array<number | undefined>(BUCKET_SLOTS)));
    if (bucket > truck.newestBucket) truck.newestBucket = bucket;
    if (used === bytes.length) {
      const full = bytes;
      full.copy((bytes = Buffer.allocUnsafeSlow(2 * used)));
      view = new DataView(bytes.buffer);
    }

    const rival = slots[slot % BUCKET_SLOTS];
    writeSlot(view, used, at, fix);
    if (rival === undefined || bytes.compare(bytes, rival, rival + SLOT_BYTES, used, used + SLOT_BYTES) > 0) {
      slots[slot % BUCKET_SLOTS] = used;
      used += SLOT_BYTES;
    }
  }

  for (const { event, receivedAt } of reports) {
    const truck = trucks.of(event.tenant, event.truck);
    for (const fix of event.fixes) add(truck, fix.at ?? receivedAt, fix);
  }
  return { trucks: trucks.all(), bytes };
}
