import { type AdDetails, InvalidEventError, type Lead, type ReceivedLead } from '../../sdk/index.ts';
import { derivedId } from '../base/ids.ts';

export const MAX_LEAD_BYTES = 100_000;
const OLDEST_MS = 5 * 365 * 86_400_000;
const LONGEST_IDS = { externalId: 200, dealer: 128, ad: 128 };

/** What a lead says, whichever way it came. */
export type LeadFields = Pick<Lead, 'externalId' | 'dealer' | 'ad' | 'name' | 'email' | 'phone' | 'text'>;

/** What leads need of the stored dealers and ads. */
export interface Directory {
  findDealer(tenant: string, id: string): Promise<{ email?: string | null } | undefined>;
  findAd(tenant: string, id: string): Promise<AdDetails | undefined>;
}

export const leadId = (tenant: string, source: string | null, externalId: string): string =>
  derivedId('lead', tenant, source ?? '', externalId);

/** Only the ids are checked: a buyer who mistyped an address is still a lead. */
export function checkFields(given: Partial<Pick<ReceivedLead, keyof LeadFields>>): LeadFields {
  const { externalId, dealer, ad, name = null, email = null, phone = null, text = null } = given;
  if (!externalId || !dealer) throw new InvalidEventError(`the lead has no ${externalId ? 'dealer' : 'id'}`);
  for (const field of ['externalId', 'dealer', 'ad'] as const) {
    const id: unknown = given[field] ?? '';
    if (typeof id !== 'string' || id.length > LONGEST_IDS[field] || !id.isWellFormed())
      throw new InvalidEventError(`${field}: must be text of up to ${LONGEST_IDS[field]} characters`);
  }
  return { externalId, dealer, ad: ad || null, name, email, phone, text };
}

/** A producer may have held a lead for a while, but cannot have got it after it arrived. */
export function timeOfReceipt(given: number | null | undefined, arrivedAt: number): number {
  const at = Math.min(arrivedAt, given ?? arrivedAt);
  if (at >= arrivedAt - OLDEST_MS) return at;
  throw new InvalidEventError('receivedAt: must be a time in the last five years, in milliseconds');
}

/** A lead as the API and partners show it. */
export const showLead = (lead: Lead): object => ({
  id: lead.id,
  externalId: lead.externalId,
  source: lead.source,
  dealer: lead.dealer,
  ad: lead.ad,
  name: lead.name,
  email: lead.email,
  phone: lead.phone,
  text: lead.text,
  receivedAt: new Date(lead.receivedAt).toISOString(),
  enrichment: lead.enrichment,
  adDetails: lead.adDetails,
  raw: lead.raw,
});
