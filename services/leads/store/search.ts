import type { Filter } from 'mongodb';
import { z } from 'zod';
import type { Caller } from '../../base/http/caller.ts';
import { HttpError } from '../../base/http/problem.ts';
import { instant, text } from '../../base/http/shapes.ts';
import { leadId } from '../lead.ts';
import type { Sources } from '../sources/store.ts';
import { searchKeys } from './buyer.ts';
import { STATUSES, type StoredLead } from './documents.ts';

export const searchShape = z
  .object({
    dealer: text(128),
    ad: text(128),
    status: z.enum(STATUSES),
    from: instant.describe('Received at or after.'),
    to: instant.describe('Received before.'),
    buyer: text(254).describe('An email address or a phone number.'),
    externalId: text(200),
  })
  .partial();

/** The leads that a caller may see. */
export const visibleTo = (tenant: string, { dealer }: Caller): Filter<StoredLead> => ({
  tenant,
  ...(dealer && { dealer }),
});

export async function searchFilter(
  sources: Sources,
  { tenant, caller, query }: { tenant: string; caller: Caller; query: z.infer<typeof searchShape> },
): Promise<Filter<StoredLead>> {
  const { dealer, ad, status, from, to, buyer, externalId } = query;
  if (caller.dealer && dealer && dealer !== caller.dealer)
    throw new HttpError(403, 'This key is limited to another dealer.');

  // The driver leaves out what is undefined.
  const filter: Filter<StoredLead> = { dealer, ad, status, ...visibleTo(tenant, caller) };
  if (from !== undefined || to !== undefined)
    filter.receivedAt = { $gte: new Date(from ?? 0), $lt: to === undefined ? undefined : new Date(to) };
  if (buyer) filter.buyer = { $in: searchKeys(buyer) };
  if (externalId) {
    const senders = [null, ...(await sources.collection.distinct('_id', { tenant }))];
    filter._id = { $in: senders.map((source) => leadId(tenant, source, externalId)) };
  }
  return filter;
}
