import type { Db } from 'mongodb';
import type { Point } from '../../../schemas/locations.ts';
import { startingWith } from '../../base/mongo.ts';
import { bucketPrefix, truckOfBucket } from './documents.ts';
import { findRaw, idOfRaw, pointsOfRaw } from './raw-bucket.ts';
import { clip, type WindowSettings } from './window.ts';

export interface Track {
  truck: string;
  points: Point[];
}

/** A truck's window, oldest first; empty for an unknown truck. */
export async function readWindow(
  db: Db,
  window: WindowSettings,
  tenant: string,
  truck: string,
): Promise<Point[]> {
  const range = startingWith(bucketPrefix(tenant, truck));
  const points: Point[] = [];
  for (const raw of await findRaw(db, { _id: range }, { sort: { _id: 1 } }).toArray())
    points.push(...pointsOfRaw(raw));
  return clip(points, window);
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
  for await (const raw of findRaw(db, { _id: range }, { sort: { _id: 1 } })) {
    const truck = truckOfBucket(idOfRaw(raw));
    if (track?.truck !== truck) {
      if (track) yield { truck: track.truck, points: clip(track.points, window) };
      track = { truck, points: [] };
    }
    track.points.push(...pointsOfRaw(raw));
  }
  if (track) yield { truck: track.truck, points: clip(track.points, window) };
}
