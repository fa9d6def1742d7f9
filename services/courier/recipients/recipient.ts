import type { Collection, Db } from 'mongodb';

export const CHANNELS = ['inbox', 'email', 'push', 'sms'] as const;
export type Channel = (typeof CHANNELS)[number];

export type PushSubscription =
  { endpoint: string; keys: { p256dh: string; auth: string } } | { fcmToken: string };

/** A person as stored. What a recipient does not have is left out. */
export interface Recipient {
  /** `tenant/id` */
  _id: string;
  name?: string;
  email?: string;
  /** E.164 */
  phone?: string;
  push?: PushSubscription[];
  tags?: string[];
  timezone?: string;
  /** Further values for templates. */
  fields?: Record<string, string>;
  /** Channels that the person wants nothing by, and `broadcasts` for those who unsubscribed from broadcast email. */
  optOuts?: (Channel | 'broadcasts')[];
  /** What a search looks through: the id, name and email in lower case, each behind `tenant/`. */
  search?: string[];
  /** Raised by every change; see `revise`. */
  revision?: number;
}

/** Has the indexes `{ tags: 1, _id: 1 }` and `{ search: 1 }`. */
export const recipientsOf = (db: Db): Collection<Recipient> => db.collection('recipients');

export const recipientKey = (tenant: string, id: string): string => `${tenant}/${id}`;

export const recipientId = ({ _id }: Pick<Recipient, '_id'>): string => _id.slice(_id.indexOf('/') + 1);
