import { BSON, type Db, type Filter, type FindCursor, type FindOptions } from 'mongodb';
import type { Point } from '../../../schemas/locations.ts';
import { type Bucket, bucketsOf } from './documents.ts';
import { readSlot, SLOT_BYTES, timeOfSlot } from './slot.ts';

// BSON starts a binary value with its length and subtype, and a document's first text, the id, here.
const BINARY_HEAD = 5;
const ID_START = 13;

/** Buckets as MongoDB sends them. Decoding one makes three objects for each slot, at most of a read's cost. */
export const findRaw = (db: Db, filter: Filter<Bucket>, options: FindOptions = {}): FindCursor<Buffer> =>
  bucketsOf(db).find<Buffer>(filter, { batchSize: 1000, ...options, raw: true });

export const idOfRaw = (raw: Buffer): string =>
  raw.toString('utf8', ID_START, ID_START + raw.readInt32LE(ID_START - 4) - 1);

/** After the id come only slots: each a type, a name of one or two digits, a zero, and the binary value. */
function slotStarts(raw: Buffer): number[] {
  const starts: number[] = [];
  for (
    let at = ID_START + raw.readInt32LE(ID_START - 4);
    raw[at] === BSON.BSONType.binData;
    at += SLOT_BYTES
  ) {
    at += (raw[at + 2] === 0 ? 3 : 4) + BINARY_HEAD;
    starts.push(at);
  }
  return starts;
}

/** Oldest first; the slots are stored in the order in which they were filled. */
export const pointsOfRaw = (raw: Buffer): Point[] =>
  slotStarts(raw)
    .map((start) => readSlot(raw, start))
    .sort((one, other) => one.at - other.at);

/** The latest point that is not after a time. */
export function lastOfRaw(raw: Buffer, until: number): Point | undefined {
  let last: number | undefined;
  let lastAt = -1;
  for (const start of slotStarts(raw)) {
    const at = timeOfSlot(raw, start);
    if (at > lastAt && at <= until) [last, lastAt] = [start, at];
  }
  return last === undefined ? undefined : readSlot(raw, last);
}
