import type { Db } from 'mongodb';
import { defineStage, type EventContext, type Message, type Stage, topics } from '../../../sdk/index.ts';
import type { FindTenant, Platform } from '../../base/job.ts';
import { unknownTenant } from '../../base/known-tenants.ts';
import { merged } from '../../base/merged.ts';
import { reopened, reopenMissed } from '../channels/outcomes.ts';
import { audienceFinder } from './audience.ts';
import { checkMessage } from './rules.ts';
import { aboutMessage, type Addressee, messageKeeper, messagesOf, type StoredMessage } from './store.ts';

export const FANOUT = 'message-fanout';

// The first part is small, so that sending starts at once.
const FIRST_PART = 500;
const LATER_PARTS = 4000;
const BULK_ABOVE = 50;

type Send = (addressees: Addressee[], bulk: boolean) => Promise<void>;

export function fanoutStage({ db, parking }: Platform, findTenant: FindTenant): Stage<Message> {
  const keep = messageKeeper(db);
  const finish = merged(async (done: { _id: string; round: number }[]) => {
    const writes = done.map(({ _id, round }) => ({
      updateOne: {
        filter: { _id },
        update: { $max: { fannedOut: round, round }, $unset: { part: true as const } },
      },
    }));
    await messagesOf(db).bulkWrite(writes, { ordered: false });
  });

  return defineStage({
    name: FANOUT,
    from: topics.messages,
    emits: [topics.deliveries, topics.bulkDeliveries],
    concurrency: 256,
    timeoutMs: 30 * 60_000,
    async handle(event, context) {
      const { id, tenant, round } = event;
      if (!(await findTenant(tenant))) throw unknownTenant(tenant);
      const stored = await keep(checkMessage(event), context.received.receivedAt);
      if (stored.fannedOut >= round) return;

      const { sendAt, to } = stored.message;
      if (sendAt !== null && sendAt > Date.now() && !stored.cancelledAt) {
        return parking.park(FANOUT, context.received, {
          id,
          tenant,
          about: [aboutMessage(id)],
          dueAt: sendAt,
        });
      }
      const send = sender(event, context);
      if (round > 0) await sendAgain(db, stored, round, send);
      else if (to.email) await send([[to.email, ['email']]], false);
      else if (stored.part || !stored.cancelledAt) await sendFirst(db, stored, send);
      await finish({ _id: stored._id, round });
    },
  });
}

function sender({ id, tenant, round, erasedWith }: Message, { emit, flush }: EventContext<Message>): Send {
  return (addressees, bulk) => {
    const topic = bulk ? topics.bulkDeliveries : topics.deliveries;
    for (const [recipient, channels] of addressees) {
      if (channels.length > 0)
        emit(topic, {
          id: `${id}/${round}/${recipient}`,
          tenant,
          message: id,
          recipient,
          channels,
          round,
          erasedWith,
        });
    }
    return flush();
  };
}

/**
 * Each part is saved before it is sent, and the next only once Kafka has it. After a crash the saved
 * part goes again, which the channels see through, and so nobody is skipped or counted twice.
 */
async function sendFirst(db: Db, stored: StoredMessage, send: Send): Promise<void> {
  const find = audienceFinder(db, stored.message);
  const { _id, totals } = stored;

  for (let { part } = stored; ;) {
    const [addressees] = await Promise.all([
      find(part?.addressees.at(-1)![0], part ? LATER_PARTS : FIRST_PART),
      part && send(part.addressees, part.bulk),
    ]);
    if (addressees.length === 0) return;

    for (const [, channels] of addressees)
      for (const channel of channels) totals[channel] = (totals[channel] ?? 0) + 1;
    const unchanged = { _id, fannedOut: -1, 'part.number': part?.number ?? { $exists: false } };
    part = {
      number: (part?.number ?? 0) + 1,
      addressees,
      bulk: part?.bulk ?? addressees.length > BULK_ABOVE,
    };
    const { matchedCount } = await messagesOf(db).updateOne(unchanged, { $set: { part, totals } });
    if (matchedCount === 0) throw new Error('Another process is finding the same audience.');
  }
}

async function sendAgain(db: Db, stored: StoredMessage, round: number, send: Send): Promise<void> {
  await reopenMissed(db, stored._id, round);
  let bulk = false;
  for await (const addressees of reopened(db, stored._id, round, LATER_PARTS)) {
    await send(addressees, (bulk ||= addressees.length > BULK_ABOVE));
  }
}
