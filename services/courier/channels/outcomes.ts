import type { Collection, Db } from 'mongodb';
import { after, type Page, type Paging, toPage } from '../../base/http/shapes.ts';
import { merged } from '../../base/merged.ts';
import { createCompressed, insertNew, startingWith } from '../../base/mongo.ts';
import { SEND_SPACING_MS } from '../../base/send-once.ts';
import type { Addressee } from '../messages/store.ts';
import type { Channel } from '../recipients/recipient.ts';

export const STATES = ['sent', 'failed', 'skipped', 'pending'] as const;
export type State = (typeof STATES)[number];

/** How one channel ended for one recipient. It never expires, since it is what keeps a replay from sending again. */
export interface Outcome {
  /** `MESSAGE-KEY/channel/recipient` */
  _id: string;
  /** `pending` only after someone asked to send it again. */
  state: State;
  /** The provider's answer, or the reason. */
  answer: string;
  at: Date;
  round: number;
  /** Where the provider has reported back. */
  delivered?: boolean;
}

export const outcomesOf = (db: Db): Collection<Outcome> => db.collection('outcomes');

const BY_STATE = { state: 1, _id: 1 } as const;

export async function prepareOutcomes(db: Db): Promise<void> {
  await createCompressed(db, outcomesOf(db).collectionName);
  // Partial, so that recording a send pays nothing for it.
  const partialFilterExpression = { state: { $in: STATES.filter((state) => state !== 'sent') } };
  await outcomesOf(db).createIndex(BY_STATE, { partialFilterExpression });
}

export const outcomeId = (messageKey: string, channel: Channel, recipient: string): string =>
  `${messageKey}/${channel}/${recipient}`;

function placeOf(messageKey: string, _id: string): { channel: Channel; recipient: string } {
  const slash = _id.indexOf('/', messageKey.length + 1);
  return { channel: _id.slice(messageKey.length + 1, slash) as Channel, recipient: _id.slice(slash + 1) };
}

/** First outcomes are inserted in bulk, at a tenth of the cost of an update for each. The first to be recorded stands. */
export const outcomeRecorder = (db: Db): ((outcome: Outcome) => Promise<void>) =>
  merged(async (outcomes: Outcome[]) => {
    const known = await insertNew(outcomesOf(db), outcomes);
    const writes = known.map(({ _id, ...replacement }) => ({
      replaceOne: { filter: { _id, state: 'pending' as const, round: replacement.round }, replacement },
    }));
    if (writes.length > 0) await outcomesOf(db).bulkWrite(writes, { ordered: false });
  }, SEND_SPACING_MS);

/** A provider's later word on a send. It can come before the send itself is recorded. */
export async function recordReport(
  db: Db,
  _id: string,
  { delivered, answer }: { delivered: boolean; answer: string },
  options = { upsert: true },
): Promise<void> {
  const $set = {
    state: delivered ? ('sent' as const) : ('failed' as const),
    delivered,
    answer,
    at: new Date(),
  };
  await outcomesOf(db).updateOne({ _id }, { $set, $setOnInsert: { round: 0 } }, options);
}

/** Opens a new round for those who were missed. Doing it again for the same round changes nothing. */
export async function reopenMissed(db: Db, messageKey: string, round: number): Promise<void> {
  await outcomesOf(db).updateMany(
    { _id: startingWith(`${messageKey}/`), state: { $in: ['failed', 'skipped'] }, round: { $lt: round } },
    { $set: { state: 'pending', round }, $unset: { delivered: true } },
  );
}

export async function* reopened(
  db: Db,
  messageKey: string,
  round: number,
  size: number,
): AsyncGenerator<Addressee[]> {
  let part: Addressee[] = [];
  for await (const { _id } of outcomesOf(db).find({
    _id: startingWith(`${messageKey}/`),
    state: 'pending',
    round,
  })) {
    const { channel, recipient } = placeOf(messageKey, _id);
    if (part.push([recipient, [channel]]) < size) continue;
    yield part;
    part = [];
  }
  yield part;
}

/** From the indexes alone: those that were sent are the rest. */
export async function countOutcomes(
  db: Db,
  messageKey: string,
  channel: Channel,
): Promise<Record<State, number>> {
  const _id = startingWith(outcomeId(messageKey, channel, ''));
  const count = (state: State): Promise<number> =>
    outcomesOf(db).countDocuments({ state, _id }, { hint: BY_STATE });
  // In this order, so that one which fails or is skipped meanwhile is never taken for sent.
  const all = await outcomesOf(db).countDocuments({ _id });
  const pending = await count('pending');
  const [failed, skipped] = await Promise.all([count('failed'), count('skipped')]);
  return { sent: Math.max(0, all - failed - skipped - pending), failed, skipped, pending };
}

export async function listOutcomes(
  db: Db,
  messageKey: string,
  channels: Channel[],
  query: Paging & { state?: State; recipient?: string },
): Promise<Page<object>> {
  const { state, recipient, limit } = query;
  const prefix = channels.length === 1 ? outcomeId(messageKey, channels[0]!, '') : `${messageKey}/`;
  const ids =
    recipient === undefined
      ? startingWith(prefix)
      : { $in: channels.map((channel) => outcomeId(messageKey, channel, recipient)) };
  const filter = { _id: { ...ids, $gt: `${messageKey}/${after(query) ?? ''}` }, ...(state && { state }) };
  const rows = await outcomesOf(db)
    .find(filter, {
      sort: { _id: 1 },
      limit: limit + 1,
      hint: state && state !== 'sent' ? BY_STATE : undefined,
    })
    .toArray();
  return toPage(
    rows,
    limit,
    ({ _id }) => _id.slice(messageKey.length + 1),
    ({ _id, ...rest }) => ({ ...placeOf(messageKey, _id), ...rest }),
  );
}
