import type { Point } from '../../../schemas/locations.ts';

/**
 * A point as stored: time (6 bytes), latitude and longitude (4 each), speed and heading (2 each) and
 * accuracy (3), all unsigned and big-endian. Of two such values, the one with the greater bytes has
 * the later time, so MongoDB's `$max` keeps the right one in any order of arrival.
 */
export const SLOT_BYTES = 21;

const DEGREE = 10_000_000;
const HUNDREDTHS = 100;
const TENTHS = 10;

// Zero stands for "not known", so that of two otherwise equal fixes the fuller one wins.
const pack = (value: number | null, scale: number): number =>
  value === null ? 0 : Math.round(value * scale) + 1;
const unpack = (stored: number, scale: number): number | null => (stored === 0 ? null : (stored - 1) / scale);

export function writeSlot(view: DataView, start: number, at: number, fix: Omit<Point, 'at'>): void {
  const accuracy = pack(fix.accuracy, TENTHS);
  view.setUint16(start, at / 2 ** 32);
  view.setUint32(start + 2, at % 2 ** 32);
  view.setUint32(start + 6, Math.round(fix.lat * DEGREE) + 90 * DEGREE);
  view.setUint32(start + 10, Math.round(fix.lon * DEGREE) + 180 * DEGREE);
  view.setUint16(start + 14, pack(fix.speed, HUNDREDTHS));
  view.setUint16(start + 16, pack(fix.heading, HUNDREDTHS));
  view.setUint16(start + 18, accuracy >> 8);
  view.setUint8(start + 20, accuracy);
}

export const timeOfSlot = (bytes: Buffer, start: number): number => bytes.readUIntBE(start, 6);

export function readSlot(bytes: Buffer, start = 0): Point {
  return {
    at: timeOfSlot(bytes, start),
    lat: (bytes.readUInt32BE(start + 6) - 90 * DEGREE) / DEGREE,
    lon: (bytes.readUInt32BE(start + 10) - 180 * DEGREE) / DEGREE,
    speed: unpack(bytes.readUInt16BE(start + 14), HUNDREDTHS),
    heading: unpack(bytes.readUInt16BE(start + 16), HUNDREDTHS),
    accuracy: unpack(bytes.readUIntBE(start + 18, 3), TENTHS),
  };
}
