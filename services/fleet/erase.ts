import type { Db } from 'mongodb';
import { type Topic, topics } from '../../sdk/index.ts';
import { deleteOfTenant, type Eraser, type ErasureRequest, type Trace, trace } from '../base/erasure.ts';
import { startingWith } from '../base/mongo.ts';
import { rulesOf } from './alerts/rules.ts';
import { backendsOf } from './backend/backends.ts';
import { eraseBackendData, removeBackend } from './backend/erase.ts';
import { newEdition } from './definitions.ts';
import { bucketPrefix, bucketsOf, marksOf, truckKey } from './history/documents.ts';
import { eraseMovement } from './movement/erase.ts';
import { refusalsOf } from './phones/refusals.ts';
import { labelsOf } from './trucks/labels.ts';

const byTruck = (topic: Topic<{ truck: string }, never>): Trace =>
  trace({ topic, subjects: ({ truck }) => [`truck/${truck}`], ofKey: (truck) => `truck/${truck}` });

/** The erasure's id takes its place, since a rule without a list would be for every truck. */
async function renameInRules(db: Db, { id, tenant, who }: ErasureRequest, list: string): Promise<void> {
  await rulesOf(db).updateMany(
    { tenant, [list]: who },
    { $set: { [`${list}.$[erased]`]: id } },
    { arrayFilters: [{ erased: who }] },
  );
  await newEdition(db, tenant);
}

export const fleetEraser = (db: Db): Eraser => ({
  traces: [byTruck(topics.locations), byTruck(topics.fleetEvents)],

  async cutOff(erasure) {
    const { tenant, kind, who } = erasure;
    if (kind === 'tenant') await removeBackend(db, tenant);
    if (kind === 'recipient') await renameInRules(db, erasure, 'fields.to.ids');
    if (kind !== 'truck') return;
    await renameInRules(db, erasure, 'fields.trucks');
    await labelsOf(db).deleteOne({ _id: truckKey(tenant, who) });
  },

  async erase({ tenant, kind, who }) {
    if (kind !== 'truck' && kind !== 'tenant') return;
    const truck = kind === 'truck' ? who : undefined;
    await eraseMovement(db, tenant, truck);
    await eraseBackendData(db, tenant, truck);
    await refusalsOf(db).deleteMany({ tenant, truck });
    if (truck === undefined)
      return deleteOfTenant(db, tenant, { byPrefix: [marksOf, bucketsOf, labelsOf], byId: [backendsOf] });
    // The mark first, so that it never points at a bucket that is not there.
    await marksOf(db).deleteOne({ _id: truckKey(tenant, truck) });
    await bucketsOf(db).deleteMany({ _id: startingWith(bucketPrefix(tenant, truck)) });
  },
});
