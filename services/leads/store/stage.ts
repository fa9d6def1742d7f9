import type { Db } from 'mongodb';
import { defineStage, InvalidEventError, type Lead, type Stage, topics } from '../../../sdk/index.ts';
import type { FindTenant } from '../../base/job.ts';
import { keepFirst } from '../../base/keep-first.ts';
import { ofKnownTenants } from '../../base/known-tenants.ts';
import { type Directory, leadId } from '../lead.ts';
import { leadsOf, toDocument, toLead } from './documents.ts';

/** A batch's leads are all in memory at once, and each may be large. */
export const LEAD_BATCHES = { order: 'none', batchSize: 2000, lingerMs: 50 } as const;

export function storeStage(db: Db, findTenant: FindTenant, directory: Directory): Stage<Lead> {
  const leads = leadsOf(db);

  return defineStage({
    ...LEAD_BATCHES,
    name: 'lead-store',
    from: topics.leadsEnriched,
    emits: [topics.leadsStored],
    async handleBatch(batch, { emit, fail }) {
      const sound = (await ofKnownTenants(batch, findTenant, fail)).filter((received) => {
        const { id, tenant, source, externalId } = received.event;
        if (id === leadId(tenant, source, externalId)) return true;
        return fail(
          received,
          new InvalidEventError("The id is not this lead's; send leads to leads.received."),
        );
      });

      const now = new Date();
      const documents = await Promise.all(
        sound.map(async ({ event }) => {
          const dealerEmail = (await directory.findDealer(event.tenant, event.dealer))?.email ?? null;
          return toDocument({ ...event, dealerEmail }, now);
        }),
      );
      // A known lead goes on as it was first stored: the first try may have ended before it was passed on.
      for (const [index, stored] of (await keepFirst(leads, documents)).entries())
        emit(topics.leadsStored, toLead(stored), sound[index]);
    },
  });
}
