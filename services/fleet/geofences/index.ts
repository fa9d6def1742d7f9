import type { Collection, Db } from 'mongodb';
import { HttpError } from '../../base/http/problem.ts';
import { jobOf, type JobPart } from '../../base/job.ts';
import { type Definition, definitionPart, stamp } from '../definitions.ts';
import { geofenceFields, type GeofenceFields, polygonsOf } from './shapes.ts';

export const geofencesOf = (db: Db): Collection<Definition<GeofenceFields>> => db.collection('geofences');

/** Of a tenant's polygons together. Workers hold them all in memory, beside other tenants'. */
export const MOST_POSITIONS = 1_000_000;

const positionsOf = ({ polygon }: GeofenceFields): number =>
  polygon ? polygonsOf(polygon).flat(2).length : 0;

async function checkRoom(db: Db, tenant: string, fields: GeofenceFields, replaced = ''): Promise<void> {
  if (!fields.polygon) return;
  const [others] = await geofencesOf(db)
    .aggregate<{ size: number }>([
      { $match: { tenant, size: { $gt: 0 }, _id: { $ne: replaced } } },
      { $group: { _id: null, size: { $sum: '$size' } } },
    ])
    .toArray();
  if ((others?.size ?? 0) + positionsOf(fields) > MOST_POSITIONS)
    throw new HttpError(
      409,
      `A tenant's polygons can have ${MOST_POSITIONS} positions together; simplify or delete some.`,
    );
}

export const createGeofences = (db: Db): JobPart =>
  jobOf('geofences', [
    definitionPart(db, {
      collection: geofencesOf(db),
      noun: 'geofence',
      path: '/v1/geofences',
      idPrefix: 'geo',
      most: 10_000,
      body: geofenceFields,
      answer: geofenceFields.safeExtend(stamp),
      sizeOf: positionsOf,
      check: (tenant, fields, id) => checkRoom(db, tenant, fields, id),
    }),
    { prepare: async () => void (await geofencesOf(db).createIndex({ tenant: 1, size: 1, _id: 1 })) },
  ]);
