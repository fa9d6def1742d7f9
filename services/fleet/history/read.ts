import type { Db } from 'mongodb';
import type { Point } from '../../../schemas/locations.ts';
import { after, type Page, type Paging, toPage } from '../../base/http/shapes.ts';
import { startingWith } from '../../base/mongo.ts';
import {
  bucketId,
  bucketPrefix,
  bucketsOf,
  collectPoints,
  marksOf,
  truckKey,
  truckOfBucket,
} from './documents.ts';
import { clip, type WindowSettings } from './window.ts';

export interface Track {
  truck: string;
  points: Point[];
}

export interface TruckPosition {
  id: string;
  last: Point;
}

/** A truck's window, oldest first; empty for an unknown truck. */
export async function readWindow(
  db: Db,
  window: WindowSettings,
  tenant: string,
  truck: string,
): Promise<Point[]> {
  const buckets = await bucketsOf(db)
    .find({ _id: startingWith(bucketPrefix(tenant, truck)) }, { sort: { _id: 1 } })
    .toArray();
  return clip(
    buckets.reduce<Point[]>((points, bucket) => collectPoints(bucket, points), []),
    window,
  );
}

/** Every window of a tenant, or one truck's, from one cursor. */
export async function* readTracks(
  db: Db,
  window: WindowSettings,
  tenant: string,
  only?: string,
): AsyncGenerator<Track> {
  const range = startingWith(only === undefined ? `${tenant}/` : bucketPrefix(tenant, only));
  let track: Track | undefined;
  for await (const bucket of bucketsOf(db).find({ _id: range }, { sort: { _id: 1 }, batchSize: 1000 })) {
    const truck = truckOfBucket(bucket._id);
    if (track?.truck !== truck) {
      if (track) yield { truck: track.truck, points: clip(track.points, window) };
      track = { truck, points: [] };
    }
    collectPoints(bucket, track.points);
  }
  if (track) yield { truck: track.truck, points: clip(track.points, window) };
}

export async function listTrucks(db: Db, tenant: string, paging: Paging): Promise<Page<TruckPosition>> {
  const range = { ...startingWith(`${tenant}/`), $gt: truckKey(tenant, after(paging) ?? '') };
  const marks = await marksOf(db)
    .find({ _id: range }, { sort: { _id: 1 }, limit: paging.limit + 1 })
    .toArray();
  const trucks = marks.map(({ _id, bucket }) => ({ id: _id.slice(tenant.length + 1), bucket }));

  const newest = trucks.map(({ id, bucket }) => bucketId(bucketPrefix(tenant, id), bucket));
  const buckets = await bucketsOf(db)
    .find({ _id: { $in: newest } }, { batchSize: newest.length + 1 })
    .toArray();
  const lasts = new Map(
    buckets.map((bucket) => [truckOfBucket(bucket._id), collectPoints(bucket, []).at(-1)]),
  );

  const { items, next } = toPage(
    trucks,
    paging.limit,
    ({ id }) => id,
    ({ id }) => ({ id, last: lasts.get(id) }),
  );
  return { items: items.filter((item): item is TruckPosition => item.last !== undefined), next };
}
