import {
  type AdDetails,
  defineStage,
  type EventContext,
  type ReceivedLead,
  RetryAfterError,
  type Stage,
  topics,
} from '../../sdk/index.ts';
import { findById } from '../base/find-by-id.ts';
import type { FindTenant, Platform } from '../base/job.ts';
import { unknownTenant } from '../base/known-tenants.ts';
import { checkFields, leadId, timeOfReceipt } from './lead.ts';
import type { AdFinder } from './find-ad.ts';
import { lateMapper } from './sources/late-mapping.ts';
import type { Sources } from './sources/store.ts';
import { leadsOf } from './store/documents.ts';

export const ENRICH = 'lead-enrich';

// Waits grow with the lead's age. Short ones are retries; longer ones are parked, and so fill no memory.
const SHORTEST_WAIT_MS = 1000;
const LONGEST_RETRY_MS = 10_000;
const LONGEST_WAIT_MS = 30_000;

interface Services {
  findTenant: FindTenant;
  sources: Sources;
  ads: AdFinder;
}

export function enrichStage(
  { db, parking }: Platform,
  { findTenant, sources, ads }: Services,
): Stage<ReceivedLead> {
  const mapLate = lateMapper(db, sources);
  const findStored = findById(leadsOf(db), { _id: 1 });

  async function putOff(id: string, leftMs: number, context: EventContext<ReceivedLead>): Promise<void> {
    const { received, lastAttempt } = context;
    const grown = Math.max(SHORTEST_WAIT_MS, (Date.now() - received.receivedAt) / 2);
    const waitMs = Math.ceil(Math.min(leftMs, LONGEST_WAIT_MS, grown * (0.5 + Math.random())));
    if (grown <= LONGEST_RETRY_MS && !lastAttempt)
      throw new RetryAfterError('The marketplace has not given the ad yet.', waitMs);
    const { tenant } = received.event;
    // By its place too, so that a repeat with other contents never replaces the first.
    const berth = {
      id: `${id}/${received.offset}`,
      tenant,
      about: [`lead/${id}`],
      dueAt: Date.now() + waitMs,
    };
    await parking.park(ENRICH, received, berth);
  }

  return defineStage({
    name: ENRICH,
    from: topics.leadsReceived,
    emits: [topics.leadsEnriched],
    order: 'none',
    concurrency: 4096,
    // What is gathered here stays together through every later step.
    lingerMs: 150,
    async handle(event, context) {
      const { tenant, source, raw } = event;
      const arrivedAt = context.received.receivedAt;
      const receivedAt = timeOfReceipt(event.receivedAt, arrivedAt);
      if (!(await findTenant(tenant))) throw unknownTenant(tenant);
      const fields =
        source !== null && event.dealer === null
          ? await mapLate(event)
          : checkFields({ ...event, externalId: event.externalId ?? event.id });
      const id = leadId(tenant, source, fields.externalId);

      let enrichment: 'none' | 'found' | 'missing' | 'pending' = 'none';
      let adDetails: AdDetails | null = null;
      if (fields.ad !== null) {
        const marketplace = await ads.marketplaceOf(tenant);
        // A stored lead has its ad for good, so a replay spends none of the marketplace's rate.
        if (marketplace && !marketplace.known(fields.ad) && (await findStored(id))) return;
        ({ enrichment, adDetails } = await ads.find(tenant, fields.ad));
        const leftMs = arrivedAt + (marketplace?.api.account.patienceSeconds ?? 0) * 1000 - Date.now();
        if (enrichment === 'pending' && leftMs > 0) return putOff(id, leftMs, context);
      }
      const enrichedAt = enrichment === 'pending' ? null : Date.now();
      const lead = { id, tenant, source, raw, ...fields, receivedAt, enrichedAt, enrichment, adDetails };
      context.emit(topics.leadsEnriched, lead);
    },
  });
}
