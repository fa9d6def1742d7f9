import type { Db } from 'mongodb';
import { findAll } from '../../base/find-by-id.ts';
import { insertNew } from '../../base/mongo.ts';
import { patched } from '../../base/revise.ts';
import type { Details } from '../dealers/shapes.ts';
import { adsOf, keyOf } from '../dealers/store.ts';
import type { AdCache } from '../marketplace/ad-cache.ts';
import type { Total } from './write.ts';

// Few, so that leads never queue long behind these for the marketplace's rate.
const AT_ONCE = 5;

/**
 * Stores the polled ads that the tenant has not listed, since an ad without details is in no cohort.
 * One that the marketplace does not give now is asked for again in the next round.
 */
export async function listNewAds(
  db: Db,
  tenant: string,
  marketplace: AdCache | null,
  totals: Total[],
  signal: AbortSignal,
): Promise<void> {
  if (!marketplace) return;
  const keys = totals.map(({ ad }) => keyOf(tenant, ad));
  const listed = await findAll(adsOf(db), keys, { _id: 1 });
  const unlisted = totals.filter((_total, index) => !listed[index]);

  while (unlisted.length > 0 && !signal.aborted) {
    const ads = await Promise.all(
      unlisted.splice(0, AT_ONCE).map(async ({ dealer, ad: id }) => {
        const answer = await marketplace.find(id, true);
        if (typeof answer === 'string') return [];
        return { _id: keyOf(tenant, id), tenant, id, dealer, details: patched<Details>({}, answer) };
      }),
    );
    await insertNew(adsOf(db), ads.flat());
  }
}
