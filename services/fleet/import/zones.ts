import { FixedOffsetZone, IANAZone, type Zone } from 'luxon';

export interface LocalZone {
  name: string;
  /** The instant at which the zone's clocks showed `wall` (given as if it were UTC), or why there is not just one. */
  toInstant(wall: number): number | string;
}

const MINUTE = 60_000;
const DAY = 86_400_000;

/** A zone by its IANA name or its offset. Abbreviations are unknown: BST and CST each mean several zones. */
export function findZone(name: string): LocalZone | undefined {
  const offset = name.replace(/^(?:utc|gmt|z)?/i, 'UTC').replace(/([+-]\d\d)(\d\d)$/, '$1:$2');
  const fixed = FixedOffsetZone.parseSpecifier(offset) as Zone | null;
  if (fixed) return name && Math.abs(fixed.offset(0)) <= 14 * 60 ? localZone(fixed) : undefined;
  return name.length > 3 && IANAZone.isValidZone(name) ? localZone(IANAZone.create(name)) : undefined;
}

function localZone(zone: Zone): LocalZone {
  // Asking for an offset costs more than reading a row, so it is done once for each day.
  const days = new Map<number, ClockChange>();
  return {
    name: zone.name,
    toInstant(wall) {
      const day = Math.floor(wall / DAY);
      if (!days.has(day)) days.set(day, changeBetween(zone, (day - 1) * DAY, (day + 2) * DAY));
      const { before, after, at } = days.get(day)!;
      const fitsBefore = wall - before < at;
      const fitsAfter = wall - after >= at;
      if (fitsBefore !== fitsAfter) return wall - (fitsBefore ? before : after);
      const offsets = [before, after].map((offset) => FixedOffsetZone.instance(offset / MINUTE).name);
      const what = fitsBefore ? 'came twice' : 'did not exist';
      return `${what} in ${zone.name}, where the clocks changed; import such rows apart, with --timezone ${offsets.join(' or ')}`;
    },
  };
}

interface ClockChange {
  before: number;
  after: number;
  at: number;
}

function changeBetween(zone: Zone, from: number, to: number): ClockChange {
  const [before, after] = [zone.offset(from), zone.offset(to)];
  while (before !== after && to - from > 1000) {
    const middle = Math.floor((from + to) / 2000) * 1000;
    if (zone.offset(middle) === before) from = middle;
    else to = middle;
  }
  return { before: before * MINUTE, after: after * MINUTE, at: to };
}
