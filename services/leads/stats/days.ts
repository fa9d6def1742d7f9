import { IANAZone } from 'luxon';
import { LRUCache } from 'lru-cache';

export const DAY_MS = 86_400_000;
// Zones change their offset only on a quarter of an hour.
const QUARTER_MS = 900_000;

/** Days count from 1970-01-01. Both ends are included. */
export interface Period {
  from: number;
  to: number;
}

export type ByDay = Map<number, number>;

// Asking for an offset costs more than all the rest of counting a lead.
const offsets = new LRUCache<string, number, { at: number; zone: string }>({
  max: 50_000,
  memoMethod: (_key, _stale, { context: { at, zone } }) => IANAZone.create(zone).offset(at) * 60_000,
});

export function dayOf(at: number, zone: string): number {
  const offset = offsets.memo(`${zone}/${Math.floor(at / QUARTER_MS)}`, { context: { at, zone } });
  return Math.floor((at + offset) / DAY_MS);
}

export const dateOf = (day: number): string => new Date(day * DAY_MS).toISOString().slice(0, 10);

export const daysOf = ({ from, to }: Period): number[] =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_none, index) => from + index);

export const overlap = (one: Period, other: Period): Period => ({
  from: Math.max(one.from, other.from),
  to: Math.min(one.to, other.to),
});
