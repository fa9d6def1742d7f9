import { z } from 'zod';
import type { Caller } from '../base/http/caller.ts';
import { noticeId } from './notify.ts';
import type { StoredLead } from './store/documents.ts';

/** What other jobs know of a lead. */
export interface Onward {
  deliveriesOf(tenant: string, subject: string): Promise<object[]>;
  noticeOf(tenant: string, id: string, email: string): Promise<{ state: string }>;
}

const step = z.looseObject({ at: z.string().nullable() });

export const trailShape = z.object({
  received: step,
  enriched: step,
  stored: step,
  partners: z.array(z.looseObject({})).optional(),
  notice: z.looseObject({ state: z.string() }),
});

export async function trailOf(lead: StoredLead, caller: Caller, onward: Onward): Promise<object> {
  const { _id: id, tenant, dealerEmail: to, enrichedAt } = lead;
  const [partners, notice] = await Promise.all([
    // Who the partners are, and what they answer, is the tenant's business.
    caller.dealer ? undefined : onward.deliveriesOf(tenant, id),
    to && onward.noticeOf(tenant, noticeId(id), to),
  ]);
  return {
    received: { at: lead.receivedAt, source: lead.source },
    enriched: { at: enrichedAt === null ? null : new Date(enrichedAt), outcome: lead.enrichment },
    stored: { at: lead.storedAt },
    partners,
    notice: notice
      ? { to, ...notice }
      : { state: 'skipped', answer: 'The dealer had no email address when the lead was stored.' },
  };
}
