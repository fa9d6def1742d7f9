import type { Collection, Db } from 'mongodb';
import type { JobPart } from '../../base/job.ts';
import { type Definition, definitionPart, stamp } from '../definitions.ts';
import { type GeofenceFields, geofenceFields } from './shapes.ts';

export const geofencesOf = (db: Db): Collection<Definition<GeofenceFields>> => db.collection('geofences');

export const createGeofences = (db: Db): JobPart =>
  definitionPart(db, {
    collection: geofencesOf(db),
    noun: 'geofence',
    path: '/v1/geofences',
    idPrefix: 'geo',
    most: 10_000,
    body: geofenceFields,
    answer: geofenceFields.safeExtend(stamp),
  });
