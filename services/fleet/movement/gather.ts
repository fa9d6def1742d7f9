import type { LocationReport, Received } from '../../../sdk/index.ts';
import { PerTruck } from '../per-truck.ts';
import { LATE_MS } from './follow.ts';
import { type Packed, Packer } from './packed.ts';

/** What one batch has of one truck. */
export interface Reported<Fixes = Packed> {
  tenant: string;
  truck: string;
  heardAt?: number;
  /** Imported, or too late to raise an event. */
  quiet: Fixes;
  live: Fixes;
}

export function gather(reports: Received<LocationReport>[]): Reported[] {
  const trucks = new PerTruck<Reported<Packer>>((tenant, truck) => ({
    tenant,
    truck,
    heardAt: undefined,
    quiet: new Packer(),
    live: new Packer(),
  }));
  for (const { event, receivedAt } of reports) {
    const { tenant, truck, imported } = event;
    const reported = trucks.of(tenant, truck);
    if (!imported) reported.heardAt = Math.max(reported.heardAt ?? 0, receivedAt);
    for (const fix of event.fixes) {
      const at = fix.at ?? receivedAt;
      (imported || receivedAt - at > LATE_MS ? reported.quiet : reported.live).add(at, fix);
    }
  }
  return trucks.all().map((each) => ({ ...each, quiet: each.quiet.finish(), live: each.live.finish() }));
}
