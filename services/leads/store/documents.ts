import type { Collection, Db } from 'mongodb';
import type { Lead } from '../../../sdk/index.ts';
import { buyerKeys } from './buyer.ts';

export const WORKED_STATUSES = ['contacted', 'won', 'lost', 'spam'] as const;
export const STATUSES = ['new', ...WORKED_STATUSES] as const;

export interface StoredLead extends Omit<Lead, 'id' | 'receivedAt'> {
  _id: string;
  receivedAt: Date;
  storedAt: Date;
  status: (typeof STATUSES)[number];
  /** The buyer's email address and phone number, in the form in which they are looked up. */
  buyer: string[];
}

export const leadsOf = (db: Db): Collection<StoredLead> => db.collection('leads');

export const toDocument = ({ id, ...lead }: Lead, storedAt: Date): StoredLead => ({
  _id: id,
  ...lead,
  receivedAt: new Date(lead.receivedAt),
  storedAt,
  status: 'new',
  buyer: buyerKeys(lead),
});

export const toLead = ({ _id, storedAt, status, buyer, ...lead }: StoredLead): Lead => ({
  id: _id,
  ...lead,
  receivedAt: Number(lead.receivedAt),
});

export async function indexLeads(db: Db): Promise<void> {
  const newest = { receivedAt: -1, _id: -1 } as const;
  await leadsOf(db).createIndexes([
    { key: { tenant: 1, ...newest } },
    { key: { tenant: 1, dealer: 1, ...newest } },
    { key: { tenant: 1, ad: 1, ...newest } },
    { key: { tenant: 1, buyer: 1 } },
    // Partial, so that storing a lead pays for neither.
    {
      key: { tenant: 1, status: 1, ...newest },
      partialFilterExpression: { status: { $in: WORKED_STATUSES } },
    },
    { key: { enrichment: 1, tenant: 1, ad: 1 }, partialFilterExpression: { enrichment: 'pending' } },
  ]);
}
