import type { Platform } from '../base/job.ts';
import { startingWith } from '../base/mongo.ts';
import { attemptsOf } from './attempts.ts';
import { eventKey, eventsOf } from './events.ts';

export type Erasure = { subject: string } | { about: string };

const AT_ONCE = 500;

/** Removes payloads, parked copies and partners' answers, which may quote them. What is erased is never sent. */
export async function erase({ db, parking }: Platform, tenant: string, what: Erasure): Promise<void> {
  const events = eventsOf(db);
  const wipe = { $set: { erased: true }, $unset: { payload: true } } as const;
  const filter = 'subject' in what ? { _id: eventKey(tenant, what.subject) } : { tenant, about: what.about };
  if ('subject' in what) {
    // Also for an event that is still on its way here.
    await events.updateOne(filter, { ...wipe, $setOnInsert: { tenant, partners: [] } }, { upsert: true });
  } else await events.updateMany(filter, wipe);
  await parking.remove(tenant, 'subject' in what ? `subject/${what.subject}` : `about/${what.about}`);

  const keys = await events
    .find(filter, { projection: { _id: 1 } })
    .map(({ _id }) => _id)
    .toArray();
  for (let start = 0; start < keys.length; start += AT_ONCE) {
    await attemptsOf(db).bulkWrite(
      keys.slice(start, start + AT_ONCE).map((key) => ({
        updateMany: { filter: { _id: startingWith(`${key}/`) }, update: { $unset: { answer: true } } },
      })),
    );
  }
}
