import { LRUCache } from 'lru-cache';
import type { Caller } from './caller.ts';
import { tooOften } from './problem.ts';

const BURST_MS = 2000;
// Such keys are in the hands of drivers and dealers, and none of them sends in bulk.
const NARROW_KEY_RATE = 500;
const REMEMBERED_CALLERS = 200_000;

/**
 * Gives the function that throws a 429 for a caller that is over its rate. It counts in this process's
 * memory, so that intake neither waits for MongoDB nor stops with it.
 */
export function keyRates(instanceRate: number): (caller: Caller, now?: number) => void {
  // Each request books its share of a second; a caller may be booked up to `BURST_MS` ahead.
  const bookings = new LRUCache<string, { until: number }>({
    maxSize: REMEMBERED_CALLERS,
    sizeCalculation: () => 1,
  });

  return ({ id, scope, rateLimit, truck, dealer }, now = performance.now()) => {
    // An operator must get in to end a flood.
    if (scope === 'admin') return;
    const rate = Math.min(instanceRate, rateLimit ?? (truck || dealer ? NARROW_KEY_RATE : Infinity));
    let booking = bookings.get(id);
    if (!booking) bookings.set(id, (booking = { until: now }));
    const until = Math.max(booking.until, now) + 1000 / rate;
    if (until - now > BURST_MS)
      throw tooOften(`This key may make ${rate} requests a second.`, until - now - BURST_MS);
    booking.until = until;
  };
}
