import type { Collection, Db } from 'mongodb';
import { z } from 'zod';
import type { Webhook } from '../../sdk/index.ts';
import { findAll } from '../base/find-by-id.ts';
import { isoTime } from '../base/http/shapes.ts';
import { startingWith } from '../base/mongo.ts';
import { eventKey, eventsOf, toWebhook } from './events.ts';
import { partnersOf } from './partners.ts';
import { type Result, resultShape } from './post.ts';

/** One request. Those that end a round never expire, since they keep a reset from sending again. */
export interface Attempt extends Result {
  /** `endingId` if it was sent or refused; a failure has a random part after that. */
  _id: string;
  partner: string;
  subject: string;
  at: Date;
}

export const attemptsOf = (db: Db): Collection<Attempt> => db.collection('webhookAttempts');

export const endingId = ({ tenant, subject, partner, round }: Webhook): string =>
  `${eventKey(tenant, subject)}/${partner}/${round}`;

export const attemptShape = resultShape.extend({ subject: z.string(), at: isoTime });

export function showAttempt({ subject, at, outcome, status, answer, ms }: Attempt): object {
  return { subject, at, outcome, status, answer, ms };
}

/** Each partner's state and attempts, oldest first. */
export async function deliveriesOf(db: Db, tenant: string, subject: string): Promise<object[]> {
  const _id = eventKey(tenant, subject);
  const event = await eventsOf(db).findOne({ _id }, { projection: { payload: 0 } });
  if (!event) return [];
  const [partners, attempts] = await Promise.all([
    findAll(partnersOf(db), event.partners, { name: 1, deletedAt: 1 }),
    attemptsOf(db)
      .find({ _id: startingWith(`${_id}/`) }, { sort: { at: 1 } })
      .toArray(),
  ]);
  return event.partners.map((partner, index) => {
    const own = attempts.filter((attempt) => attempt.partner === partner);
    const open = event.erased || partners[index]?.deletedAt ? 'cancelled' : 'pending';
    const last = own.at(-1)?.outcome ?? 'failed';
    return {
      id: toWebhook(event, partner).id,
      partner,
      name: partners[index]?.name,
      state: last === 'failed' ? open : last,
      attempts: own.map(showAttempt),
    };
  });
}
