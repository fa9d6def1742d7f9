import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSlot, SLOT_BYTES, writeSlot } from '../../../../../services/fleet/history/slot.ts';
import { clip, oldestBucket } from '../../../../../services/fleet/history/window.ts';

const scaled = (min, max, scale) => fc.integer({ min: min * scale, max: max * scale }).map((n) => n / scale);
const point = fc.record({
  at: fc.nat(2 ** 31 - 1).map((n) => n * 1999),
  lat: scaled(-90, 90, 1e7),
  lon: scaled(-180, 180, 1e7),
  speed: fc.option(scaled(0, 600, 100)),
  heading: fc.option(scaled(0, 360, 100)),
  accuracy: fc.option(scaled(0, 1e6, 10)),
});

function packed(fix) {
  const bytes = Buffer.alloc(SLOT_BYTES);
  writeSlot(new DataView(bytes.buffer), 0, fix.at, fix);
  return bytes;
}

test('a slot gives its point back, and its bytes sort by time', () => {
  const property = fc.property(point, point, (one, other) => {
    expect(readSlot(packed(one))).toEqual({ ...one });
    if (one.at !== other.at) expect(packed(one).compare(packed(other))).toBe(Math.sign(one.at - other.at));
  });
  fc.assert(property, { seed: 1 });
});

test("a window ends with the newest fix's slot", () => {
  const points = [59_999, 60_000, 239_999].map((at) => ({ at }));
  expect(clip(points, { slotSeconds: 60, slots: 3 })).toEqual(points.slice(1));
  expect([1, 49, 50, 1440].map((slots) => oldestBucket(100, { slots }))).toEqual([100, 99, 98, 70]);
});
