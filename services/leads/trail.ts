import { z } from 'zod';
import type { Caller } from '../base/http/caller.ts';
import { isoTime } from '../base/http/shapes.ts';
import { noticeId } from './notify.ts';
import type { StoredLead } from './store/documents.ts';
import { leadShape } from './store/shape.ts';

/** What other jobs know of a lead. */
export interface Onward {
  deliveriesOf(tenant: string, subject: string): Promise<object[]>;
  noticeOf(tenant: string, id: string, email: string): Promise<{ state: string }>;
}

export const trailShape = z.object({
  received: z.object({ at: isoTime, source: z.string().nullable() }),
  enriched: z.object({ at: isoTime.nullable(), outcome: leadShape.shape.enrichment }),
  stored: z.object({ at: isoTime }),
  partners: z
    .array(
      z.looseObject({
        partner: z.string(),
        name: z.string().optional(),
        state: z.enum(['pending', 'sent', 'refused', 'cancelled']),
        attempts: z.array(z.looseObject({ at: isoTime, outcome: z.string() })),
      }),
    )
    .optional()
    .describe('Not for a key that is limited to a dealer.'),
  notice: z.object({
    state: z.enum(['pending', 'sent', 'failed', 'skipped']),
    to: z.string().optional(),
    at: isoTime.optional(),
    answer: z.string().optional(),
  }),
});

export type Trail = z.infer<typeof trailShape>;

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
