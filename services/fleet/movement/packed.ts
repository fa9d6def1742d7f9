import type { Fix, Point } from '../../../schemas/locations.ts';
import { readSlot, SLOT_BYTES, timeOfSlot, writeSlot } from '../history/slot.ts';
import { DAY_MS } from '../history/window.ts';

/** Fixes in the history's binary form, oldest first, and at most one for each millisecond. */
export type Packed = Buffer;

export const NO_FIXES: Packed = Buffer.alloc(0);

export const countOf = (fixes: Packed): number => fixes.length / SLOT_BYTES;
const timeOf = (fixes: Buffer, index: number): number => timeOfSlot(fixes, index * SLOT_BYTES);
const part = (fixes: Buffer, from: number, to: number): Buffer =>
  fixes.subarray(from * SLOT_BYTES, to * SLOT_BYTES);

export const firstAt = (fixes: Packed): number => (fixes.length > 0 ? timeOf(fixes, 0) : Infinity);
export const lastAt = (fixes: Packed): number =>
  fixes.length > 0 ? timeOf(fixes, countOf(fixes) - 1) : -Infinity;

export const lastFix = (fixes: Packed): Point => readSlot(fixes, fixes.length - SLOT_BYTES);

export function eachFix(fixes: Packed, take: (fix: Point) => void): void {
  for (let start = 0; start < fixes.length; start += SLOT_BYTES) take(readSlot(fixes, start));
}

/** Collects fixes in any order. */
export class Packer {
  #bytes = NO_FIXES;
  #view?: DataView;
  #used = 0;

  add(at: number, fix: Fix): void {
    if (this.#used === this.#bytes.length) {
      const full = this.#bytes;
      full.copy((this.#bytes = Buffer.allocUnsafe(4 * (this.#used + SLOT_BYTES))));
      this.#view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset);
    }
    writeSlot(this.#view!, this.#used, at, fix);
    this.#used += SLOT_BYTES;
  }

  finish(): Packed {
    return merge([this.#bytes.subarray(0, this.#used)]);
  }
}

/** Of fixes with the same time the greater bytes win, so the order of arrival never matters. */
export function merge(runs: Buffer[]): Packed {
  const all = runs.length === 1 ? runs[0]! : Buffer.concat(runs);
  const count = countOf(all);
  let ordered = 1;
  while (ordered < count && timeOf(all, ordered - 1) < timeOf(all, ordered)) ordered++;
  if (ordered >= count) return all;

  const times = Array.from({ length: count }, (_none, index) => timeOf(all, index));
  const bytesOf = (index: number): Buffer => part(all, index, index + 1);
  const order = [...times.keys()].sort(
    (one, other) => times[one]! - times[other]! || bytesOf(one).compare(bytesOf(other)),
  );
  return Buffer.concat(
    order.filter((index, place) => times[index] !== times[order[place + 1] ?? -1]).map(bytesOf),
  );
}

function countBefore(fixes: Packed, at: number): number {
  let [low, high] = [0, countOf(fixes)];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (timeOf(fixes, middle) < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Both bounds are inclusive. */
export const between = (fixes: Packed, from: number, to = Infinity): Packed =>
  part(fixes, countBefore(fixes, from), countBefore(fixes, to + 1));

/** The fixes that would change `known` if they were merged into it. */
export function unknownTo(known: Packed, fixes: Packed): Packed {
  if (firstAt(fixes) > lastAt(known)) return fixes;
  const fresh: Buffer[] = [];
  for (let index = 0; index < countOf(fixes); index++) {
    const [fix, at] = [part(fixes, index, index + 1), timeOf(fixes, index)];
    if (fix.compare(between(known, at, at)) > 0) fresh.push(fix);
  }
  return Buffer.concat(fresh);
}

/** Runs that each lie within one UTC day, and hold up to `most` fixes. */
export function byDay(fixes: Packed, most = Infinity): Packed[] {
  const runs: Packed[] = [];
  for (let from = 0, to; from < countOf(fixes); from = to) {
    to = Math.min(from + most, countBefore(fixes, (Math.floor(timeOf(fixes, from) / DAY_MS) + 1) * DAY_MS));
    runs.push(part(fixes, from, to));
  }
  return runs;
}
