import type { Db } from 'mongodb';
import type { Task } from '../../base/tasks.ts';
import { ENRICH } from '../enrich.ts';
import type { AdFinder } from '../find-ad.ts';
import { leadsOf } from './documents.ts';

const LEADS_AT_ONCE = 1000;
const LONGEST_RUN_MS = 10_000;
const pending = { enrichment: 'pending' } as const;

/** Gives their ads to the leads that went on without, once the marketplace answers again. */
export function fillAdsTask(db: Db, ads: AdFinder): Task {
  const leads = leadsOf(db);
  // Each run goes on where the last one stopped, so that an ad that always fails blocks no other.
  const reached = new Map<string, string>();

  /** Whether it is worth going on. */
  async function fillSome(tenant: string): Promise<boolean> {
    const perSecond = (await ads.marketplaceOf(tenant))?.api.account.requestsPerSecond ?? Infinity;
    const rows = await leads
      .find({ ...pending, tenant, ad: { $gt: reached.get(tenant) ?? '' } })
      .project<{ ad: string }>({ _id: 0, ad: 1 })
      .sort({ ad: 1 })
      .limit(LEADS_AT_ONCE)
      .toArray();
    // A second's worth, which leaves room for new leads.
    const ids = [...new Set(rows.map(({ ad }) => ad))].slice(0, Math.ceil(perSecond));
    reached.set(tenant, ids.at(-1) ?? '');

    const answers = await Promise.all(
      ids.map(async (ad) => ({ ad, answer: await ads.find(tenant, ad, true) })),
    );
    const writes = answers
      .filter(({ answer }) => answer.enrichment !== 'pending')
      .map(({ ad, answer }) => ({
        updateMany: {
          filter: { ...pending, tenant, ad },
          update: { $set: { ...answer, enrichedAt: Date.now() } },
        },
      }));
    if (writes.length > 0) await leads.bulkWrite(writes, { ordered: false });
    return writes.length > 0;
  }

  return {
    name: 'fill-ads',
    groups: [ENRICH],
    everyMs: 2000,
    async run(signal) {
      const until = Date.now() + LONGEST_RUN_MS;
      // Each tenant at its own pace; one that gets nowhere rests until the next run.
      await Promise.all(
        (await leads.distinct('tenant', pending)).map(async (tenant) => {
          while (!signal.aborted && Date.now() < until && (await fillSome(tenant)));
        }),
      );
    },
  };
}
