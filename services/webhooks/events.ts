import type { Collection, Db } from 'mongodb';
import type { WebhookInput } from '../../sdk/index.ts';
import { derivedId } from '../base/ids.ts';
import type { Address, Forwardable } from '../base/job.ts';
import { keepFirst } from '../base/keep-first.ts';
import { merged } from '../base/merged.ts';
import { live, type Partner, partnersOf } from './partners.ts';

/** An event with the partners that it had when first seen. It never expires, or a reset would find new ones. */
export interface Addressed extends Omit<Forwardable, 'payload'> {
  _id: string;
  partners: string[];
  /** Kept for sending again; not where there is no partner, or after an erasure. */
  payload?: string;
  erased?: true;
}

export const LEAD = 'lead';

export const eventsOf = (db: Db): Collection<Addressed> => db.collection('webhookEvents');

export const eventKey = (tenant: string, subject: string): string => derivedId('e', tenant, subject);

/** The same for the same parts, and never the first round's 0. */
export const roundFor = (...parts: string[]): number => 1 + parseInt(derivedId('r', ...parts).slice(-7), 16);

export function toWebhook(event: Addressed, partner: string, round = 0): WebhookInput {
  const { _id, tenant, type, about, subject, payload } = event;
  return {
    id: derivedId('msg', _id, partner),
    tenant,
    partner,
    type,
    about,
    subject,
    payload: payload!,
    round,
  };
}

type Wishes = Pick<Partner, '_id' | 'tenant' | 'events' | 'dealers'>;

const wants = ({ events, dealers }: Wishes, { type, about }: Forwardable): boolean =>
  events.includes(type) && (type !== LEAD || !dealers || dealers.includes(about));

/** Never cached: a partner that another process made a moment ago must be among them. */
function wishesFor(db: Db, events: Forwardable[]): Promise<Wishes[]> {
  const distinct = (field: 'tenant' | 'about'): string[] => [...new Set(events.map((each) => each[field]))];
  const dealers = { $setIntersection: ['$dealers', { $literal: distinct('about') }] };
  return partnersOf(db)
    .aggregate<Wishes>([
      { $match: { tenant: { $in: distinct('tenant') }, ...live } },
      { $project: { tenant: 1, events: 1, dealers } },
    ])
    .toArray();
}

export const addresser = (db: Db): Address =>
  merged(async (events: Forwardable[]) => {
    const byTenant = new Map(events.map(({ tenant }) => [tenant, [] as Wishes[]]));
    for (const wishes of await wishesFor(db, events)) byTenant.get(wishes.tenant)!.push(wishes);

    const addressed = events.map((event): Addressed => {
      const { tenant, type, about, subject, at } = event;
      const partners = byTenant.get(tenant)!.flatMap((each) => (wants(each, event) ? [each._id] : []));
      const payload = partners.length > 0 ? event.payload : undefined;
      return { _id: eventKey(tenant, subject), tenant, type, about, subject, at, partners, payload };
    });
    return (await keepFirst(eventsOf(db), addressed)).map((event) =>
      event.erased ? [] : event.partners.map((partner) => toWebhook(event, partner)),
    );
  });
