import type { Db, Filter } from 'mongodb';
import type { Erasure } from '../../base/erasure.ts';
import { startingWith } from '../../base/mongo.ts';
import { inboxOf } from '../channels/inbox.ts';
import { outcomeId, outcomesOf } from '../channels/outcomes.ts';
import { messagesOf, type StoredMessage } from '../messages/store.ts';
import { ERASED_ANSWER } from './traces.ts';

const AT_ONCE = 5000;

async function* inParts(db: Db, filter: Filter<StoredMessage>): AsyncGenerator<StoredMessage[]> {
  const projection = { 'message.id': 1, 'message.channels': 1 };
  const messages = messagesOf(db).find(filter, { projection, batchSize: AT_ONCE });
  while (await messages.hasNext()) yield messages.readBufferedDocuments();
}

/** Leaves of each message only that it was there, so that the same alert or notice never goes again. */
export async function blankMessages(
  db: Db,
  { tenant, at }: Erasure,
  filter: Filter<StoredMessage>,
): Promise<void> {
  const gone = { subject: '', text: '', html: null, replyTo: null, about: null, erasedWith: null };
  const blank = { ...gone, to: { ids: [], tag: null, all: false, email: null }, unlisted: true };
  const fields = Object.entries(blank).map(([name, value]) => [`message.${name}`, value] as const);

  for await (const part of inParts(db, { tenant, ...filter })) {
    const inInboxes = part.flatMap(({ message }) => (message.channels.includes('inbox') ? message.id : []));
    if (inInboxes.length > 0)
      await inboxOf(db).deleteMany({ _id: startingWith(`${tenant}/`), message: { $in: inInboxes } });
    await outcomesOf(db).bulkWrite(
      part.map(({ _id }) => ({ deleteMany: { filter: { _id: startingWith(`${_id}/`) } } })),
      { ordered: false },
    );
    // Last, since this is how a repeat finds them.
    await messagesOf(db).updateMany(
      { _id: { $in: part.map(({ _id }) => _id) } },
      {
        $set: { ...Object.fromEntries(fields), totals: {} },
        $min: { cancelledAt: at },
        $max: { fannedOut: 0 },
        $unset: { part: true },
      },
    );
  }
}

/** Puts the erasure's id in a recipient's place, so that each message's counts stay as they are. */
export async function renameRecipient(db: Db, { id, tenant, who, at }: Erasure): Promise<void> {
  const earlier = { tenant, createdAt: { $lte: at } };
  await messagesOf(db).updateMany(
    { ...earlier, 'message.to.ids': who },
    { $set: { 'message.to.ids.$[erased]': id } },
    { arrayFilters: [{ erased: who }] },
  );
  // An audience goes on after its part's last id, so that one is left in the order's place.
  await messagesOf(db).updateMany(
    { ...earlier, 'part.addressees': { $elemMatch: { 0: who } } },
    { $set: { 'part.addressees.$[erased].1': [] } },
    { arrayFilters: [{ 'erased.0': who }] },
  );

  for await (const part of inParts(db, { tenant, 'message.to.email': null })) {
    const ids = part.flatMap(({ _id, message }) => message.channels.map((each) => outcomeId(_id, each, who)));
    const outcomes = await outcomesOf(db)
      .find({ _id: { $in: ids } })
      .toArray();
    const writes = outcomes.flatMap(({ _id, ...outcome }) => [
      {
        replaceOne: {
          filter: { _id: _id.slice(0, -who.length) + id },
          replacement: {
            ...outcome,
            state: outcome.state === 'pending' ? ('skipped' as const) : outcome.state,
            answer: ERASED_ANSWER,
          },
          upsert: true,
        },
      },
      { deleteOne: { filter: { _id } } },
    ]);
    if (writes.length > 0) await outcomesOf(db).bulkWrite(writes);
  }
}
