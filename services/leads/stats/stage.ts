import type { Db } from 'mongodb';
import {
  type AdStats,
  defineStage,
  type Lead,
  PermanentError,
  type Received,
  type Stage,
  topics,
} from '../../../sdk/index.ts';
import { groupBy } from '../../base/group-by.ts';
import type { FindTenant } from '../../base/job.ts';
import { ofKnownTenants } from '../../base/known-tenants.ts';
import { refuseTotal } from './intake.ts';
import { postAds } from './ledger.ts';
import { type Total, writeLeads, writeTotals } from './write.ts';

export const STATS_GROUP = 'dealer-stats';

type Event = AdStats | Lead;

const isTotal = (received: Received<Event>): received is Received<AdStats> =>
  received.topic === topics.adStats.name;

export const statsStage = (db: Db, findTenant: FindTenant): Stage<Event> =>
  defineStage<Event>({
    name: STATS_GROUP,
    from: [topics.leadsStored, topics.adStats] as Stage<Event>['from'],
    order: 'none',
    // Two batches would only take turns at a tenant's ledger, and one at a time makes them larger.
    concurrency: 1,
    lingerMs: 500,
    timeoutMs: 120_000,
    async handleBatch(batch, { fail }) {
      const known = await ofKnownTenants(batch, findTenant, fail);
      for (const [tenant, events] of groupBy(known, ({ event }) => event.tenant)) {
        const totals: Total[] = [];
        const leads: Lead[] = [];
        for (const received of events) {
          if (!isTotal(received)) {
            leads.push(received.event as Lead);
            continue;
          }
          const refusal = refuseTotal(received.event, received.receivedAt);
          if (refusal) fail(received, new PermanentError(refusal));
          else totals.push(received.event);
        }
        const { timezone } = (await findTenant(tenant))!;
        const viewed = totals.length > 0 ? await writeTotals(db, tenant, timezone, totals) : [];
        const asked = leads.length > 0 ? await writeLeads(db, tenant, timezone, leads) : [];
        await postAds(db, tenant, [...new Set([...viewed, ...asked])]);
      }
    },
  });
