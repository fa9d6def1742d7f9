import type { Collection, Db } from 'mongodb';
import { z } from 'zod';
import { describeError } from '../../../sdk/index.ts';
import { WHOLE_TENANT } from '../../base/erasure.ts';
import type { Platform } from '../../base/job.ts';
import { readSettings, wholeNumber } from '../../base/settings.ts';
import type { Task } from '../../base/tasks.ts';
import type { Marketplaces } from '../marketplace/index.ts';
import { follow, valueAt } from '../paths.ts';
import { publishTotals, totalShape } from './intake.ts';
import { listNewAds } from './new-ads.ts';
import { STATS_GROUP } from './stage.ts';

const pollSettings = {
  MILEPOST_VIEWS_POLL_SECONDS: wholeNumber(1, 86_400).default(3600),
  MILEPOST_VIEWS_PAGE_SIZE: wholeNumber(1, 10_000).default(100),
  MILEPOST_VIEWS_PATH: z
    .string()
    .regex(/^\/.*\{offset\}/, 'it must start with / and hold {offset}')
    .default('/v2/advertisements/statistics?offset={offset}&limit={limit}'),
  MILEPOST_VIEWS_FIELDS: z
    .string()
    .regex(
      /^[^,]+(,[^,]+){4}$/,
      'it must name five fields: the list, its count, and the ad, dealer and views',
    )
    .default('items,totalCount,itemId,sellerId,views'),
};

const RETRY_MS = 60_000;
const PAGE_TIMEOUT_MS = 60_000;

export const placesOf = (db: Db): Collection<{ _id: string; offset: number; dueAt: number }> =>
  db.collection('ad_polls');

/** Reads each tenant's pages evenly over the interval. Its place is in MongoDB, so a new holder goes on there. */
export function pollTask({ db, env, log, producer, erasures }: Platform, marketplaces: Marketplaces): Task {
  const settings = readSettings(pollSettings, env);
  const intervalMs = settings.MILEPOST_VIEWS_POLL_SECONDS * 1000;
  const [list, count, ...fields] = settings.MILEPOST_VIEWS_FIELDS.split(',').map((name) => name.trim());
  const places = placesOf(db);

  /** Gives where the next page starts, and this page's part of the interval. */
  async function readPage(tenant: string, offset: number, signal: AbortSignal): Promise<[number, number]> {
    const path = settings.MILEPOST_VIEWS_PATH.replace('{offset}', String(offset)).replace(
      '{limit}',
      String(settings.MILEPOST_VIEWS_PAGE_SIZE),
    );
    const page = await marketplaces.get(
      tenant,
      path,
      AbortSignal.any([signal, AbortSignal.timeout(PAGE_TIMEOUT_MS)]),
    );
    if (page === undefined && offset > 0) return [0, 0];
    const [items, all] = [follow(page, list!), Number(valueAt(page, count!))];
    if (!Array.isArray(items) || !(all >= 0)) throw new Error(`${path} gave no ${list} and ${count}`);

    const at = Date.now();
    const totals = items.flatMap((item) => {
      const [ad, dealer, views] = fields.map((field) => valueAt(item, field));
      const { data } = totalShape.safeParse({ ad, dealer, views: Number(views) });
      return data ? { ...data, at } : [];
    });
    if (totals.length < items.length)
      log.warn(
        { tenant, path, ads: items.length - totals.length },
        `skipped ads without ${fields.join(', ')}`,
      );
    await listNewAds(db, tenant, await marketplaces.adsOf(tenant), totals, signal);
    await publishTotals(producer, tenant, totals);

    if (items.length === 0) return [0, offset > 0 ? 0 : 1];
    const end = offset + items.length;
    return [end < all ? end : 0, items.length / Math.max(all, end)];
  }

  async function poll(tenant: string, signal: AbortSignal): Promise<void> {
    let { offset, dueAt } = (await places.findOne({ _id: tenant })) ?? { offset: 0, dueAt: 0 };
    // What an outage missed is not made up for in a burst.
    dueAt = Math.max(dueAt, Date.now() - 2000);
    while (dueAt <= Date.now() && !signal.aborted) {
      await erasures.during(tenant, turn);
    }

    async function turn(): Promise<void> {
      if (erasures.isErasing(tenant, WHOLE_TENANT, 0)) return void (dueAt = Infinity);
      try {
        const [next, part] = await readPage(tenant, offset, signal);
        [offset, dueAt] = [next, Math.max(dueAt, Date.now() - 2000) + part * intervalMs];
      } catch (error) {
        if (signal.aborted) return;
        log.warn({ tenant, error: describeError(error) }, "cannot read the marketplace's views");
        dueAt = Date.now() + Math.min(RETRY_MS, intervalMs);
      }
      await places.updateOne({ _id: tenant }, { $set: { offset, dueAt } }, { upsert: true });
    }
  }

  const busy = new Set<string>();
  return {
    name: 'poll-views',
    groups: [STATS_GROUP],
    everyMs: 1000,
    async run(signal) {
      for (const tenant of await marketplaces.tenants()) {
        if (busy.has(tenant)) continue;
        busy.add(tenant);
        // Not awaited, so that a slow marketplace holds up no other. The signal ends it with the lease.
        void poll(tenant, signal)
          .catch((error: unknown) => log.debug({ tenant, error: describeError(error) }, 'poll postponed'))
          .finally(() => busy.delete(tenant));
      }
    },
  };
}
