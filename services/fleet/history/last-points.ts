import type { Db } from 'mongodb';
import type { Point } from '../../../schemas/locations.ts';
import { piecesOf } from '../../base/pieces.ts';
import { bucketId, bucketPrefix, truckOfBucket } from './documents.ts';
import { findRaw, idOfRaw, lastOfRaw } from './raw-bucket.ts';
import { bucketOf, slotOf, windowStart, type WindowSettings } from './window.ts';

/** A truck and its newest bucket. */
export interface MarkedTruck {
  id: string;
  bucket: number;
}

type Span = [truck: string, first: number, last: number];

// Several queries at once, so that MongoDB works on one while the answer to another is read here.
const RANGES_PER_QUERY = 250;

async function lastInSpans(
  db: Db,
  tenant: string,
  spans: Span[],
  until: number,
): Promise<Map<string, Point>> {
  const lasts = new Map<string, Point>();
  // Ranges, also for one bucket: for a list of ids, MongoDB would scan every window in between.
  const $or = spans.flatMap(([truck, first, last]) => {
    const prefix = bucketPrefix(tenant, truck);
    return first > last ? [] : { _id: { $gte: bucketId(prefix, first), $lte: bucketId(prefix, last) } };
  });
  async function readPart(ranges: typeof $or): Promise<void> {
    for await (const raw of findRaw(db, { $or: ranges })) {
      const truck = truckOfBucket(idOfRaw(raw));
      const point = lastOfRaw(raw, until);
      if (point && point.at > (lasts.get(truck)?.at ?? -1)) lasts.set(truck, point);
    }
  }
  await Promise.all(piecesOf($or, RANGES_PER_QUERY).map(readPart));
  return lasts;
}

/** Each truck's last point, or the last of its window that is not after a time. */
export async function lastPoints(
  db: Db,
  window: WindowSettings,
  tenant: string,
  trucks: MarkedTruck[],
  at = Infinity,
): Promise<Map<string, Point>> {
  const newest = trucks.map(({ id, bucket }): Span => [id, bucket, bucket]);
  const lasts = await lastInSpans(db, tenant, newest, Infinity);
  const starts = new Map<string, number>();
  for (const [truck, point] of lasts) {
    if (point.at <= at) continue;
    lasts.delete(truck);
    starts.set(truck, windowStart(point.at, window));
  }

  // Most trucks reported shortly before. Only for the others is the rest of the window read.
  const bucket = bucketOf(slotOf(at, window));
  const looks = [
    { first: bucket - 1, last: bucket },
    { first: 0, last: bucket - 2 },
  ];
  for (const { first, last } of looks) {
    const spans = [...starts.keys()].map((truck): Span => [truck, Math.max(0, first), last]);
    for (const [truck, point] of await lastInSpans(db, tenant, spans, at)) {
      if (point.at >= starts.get(truck)!) lasts.set(truck, point);
      starts.delete(truck);
    }
  }
  return lasts;
}
