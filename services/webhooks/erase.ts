import type { Db, Filter } from 'mongodb';
import { topics } from '../../sdk/index.ts';
import { deleteOfTenant, type Eraser, idsOf, trace } from '../base/erasure.ts';
import { startingWith } from '../base/mongo.ts';
import { attemptsOf } from './attempts.ts';
import { type Addressed, eventKey, eventsOf, LEAD } from './events.ts';
import { partnersOf } from './partners.ts';

const AT_ONCE = 500;

/** Removes payloads, and partners' answers, which may quote them. The rest stays, so that nothing goes again. */
async function blankEvents(db: Db, filter: Filter<Addressed>): Promise<void> {
  const events = eventsOf(db).find(filter, { projection: { _id: 1 }, batchSize: AT_ONCE });
  while (await events.hasNext()) {
    const keys = events.readBufferedDocuments().map(({ _id }) => _id);
    await attemptsOf(db).bulkWrite(
      keys.map((key) => ({
        updateMany: { filter: { _id: startingWith(`${key}/`) }, update: { $unset: { answer: true } } },
      })),
    );
    await eventsOf(db).updateMany(
      { _id: { $in: keys } },
      { $set: { erased: true }, $unset: { payload: true, about: true } },
    );
  }
}

export const webhooksEraser = (db: Db): Eraser => ({
  traces: [
    trace({
      topic: topics.webhooks,
      subjects: ({ type, subject, about }) => [type === LEAD ? `lead/${subject}` : `truck/${about}`],
    }),
  ],

  async erase({ tenant, kind, who, subjects }) {
    // A dealer may have the same id as the truck.
    if (kind === 'truck') await blankEvents(db, { tenant, about: who, type: { $ne: LEAD } });
    if (kind === 'buyer')
      await blankEvents(db, { _id: { $in: idsOf(subjects, 'lead').map((id) => eventKey(tenant, id)) } });
    if (kind !== 'tenant') return;
    await attemptsOf(db).deleteMany({ partner: { $in: await partnersOf(db).distinct('_id', { tenant }) } });
    await deleteOfTenant(db, tenant, { byField: [eventsOf, partnersOf] });
  },
});
