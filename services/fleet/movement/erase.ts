import type { Db } from 'mongodb';
import { deleteOfTenant } from '../../base/erasure.ts';
import { startingWith } from '../../base/mongo.ts';
import { eventsOf } from '../alerts/events.ts';
import { rulesOf } from '../alerts/rules.ts';
import { smsDaysOf } from '../alerts/sms-cap.ts';
import { editionsOf } from '../definitions.ts';
import { geofencesOf } from '../geofences/index.ts';
import { bucketPrefix, truckKey } from '../history/documents.ts';
import { chunksOf, trackersOf } from './documents.ts';

/** Removes a truck's fixes and events or, without a truck, a tenant's, with its geofences and alert rules. */
export async function eraseMovement(db: Db, tenant: string, truck?: string): Promise<void> {
  if (truck !== undefined) {
    await Promise.all([
      trackersOf(db).deleteOne({ _id: truckKey(tenant, truck) }),
      chunksOf(db).deleteMany({ _id: startingWith(bucketPrefix(tenant, truck)) }),
      eventsOf(db).deleteMany({ tenant, truck }),
    ]);
    return;
  }
  await deleteOfTenant(db, tenant, {
    byPrefix: [trackersOf, chunksOf, eventsOf, smsDaysOf],
    byField: [geofencesOf, rulesOf],
    byId: [editionsOf],
  });
}
