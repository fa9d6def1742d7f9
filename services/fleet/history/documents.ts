import type { Binary, Collection, Db } from 'mongodb';
import type { Point } from '../../../schemas/locations.ts';
import { readSlot } from './slot.ts';

/** 48 slots of one truck, each under its number within the bucket. */
export interface Bucket {
  _id: string;
  [slot: number]: Binary;
}

/** It changes only when the truck enters a new bucket, so a live fix costs one write, not two. */
export interface TruckMark {
  _id: string;
  bucket: number;
}

const BUCKET_DIGITS = 9;

export const bucketsOf = (db: Db): Collection<Bucket> => db.collection('history');
export const marksOf = (db: Db): Collection<TruckMark> => db.collection('trucks');

export const truckKey = (tenant: string, truck: string): string => `${tenant}/${truck}`;

export function splitTruckKey(key: string): { tenant: string; truck: string } {
  const slash = key.indexOf('/');
  return { tenant: key.slice(0, slash), truck: key.slice(slash + 1) };
}

/** The id is quoted, so that no truck's buckets can fall within another's range, whatever text it is. */
export const bucketPrefix = (tenant: string, truck: string): string => `${tenant}/${JSON.stringify(truck)}`;

export const bucketId = (prefix: string, bucket: number): string =>
  prefix + String(bucket).padStart(BUCKET_DIGITS, '0');

export const truckOfBucket = (id: string): string =>
  JSON.parse(id.slice(id.indexOf('/') + 1, -BUCKET_DIGITS)) as string;

export const pointOf = ({ buffer }: Binary): Point => readSlot(buffer as Buffer);
