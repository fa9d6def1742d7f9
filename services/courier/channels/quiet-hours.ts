import { LRUCache } from 'lru-cache';
import { IANAZone } from 'luxon';

export interface QuietHours {
  /** Times of day, such as 22:00. */
  from: string;
  until: string;
}

const MINUTE_MS = 60_000;
const DAY_MINUTES = 1440;

const minutesOf = (time: string): number => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

// Asking a zone for its offset is slow, and a broadcast asks the same thing for each recipient.
const known = new LRUCache<string, number>({ max: 2000 });

/**
 * When the quiet hours that hold now end, or nothing if none hold. It follows the clock on the wall,
 * so a night in which that clock is changed ends at the right moment too.
 */
export function quietUntil(now: number, hours: QuietHours, zoneName: string): number | undefined {
  const minute = Math.floor(now / MINUTE_MS);
  const key = `${minute} ${hours.from} ${hours.until} ${zoneName}`;
  if (!known.has(key)) known.set(key, firstLoudMinute(minute, hours, IANAZone.create(zoneName)));
  return known.get(key) === minute ? undefined : known.get(key)! * MINUTE_MS;
}

function firstLoudMinute(minute: number, { from, until }: QuietHours, zone: IANAZone): number {
  const length = (minutesOf(until) - minutesOf(from) + DAY_MINUTES) % DAY_MINUTES;
  for (;;) {
    const elapsed = (minute + zone.offset(minute * MINUTE_MS) - minutesOf(from)) % DAY_MINUTES;
    if (!(elapsed < length)) return minute;
    // Clocks change on a quarter of an hour, so no step passes over a change.
    minute += Math.min(length - elapsed, 15 - (minute % 15));
  }
}
