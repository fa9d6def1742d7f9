import type { Db } from 'mongodb';
import { z } from 'zod';
import { findAll } from '../../base/find-by-id.ts';
import { startingWith } from '../../base/mongo.ts';
import { shownDetails } from '../dealers/shapes.ts';
import { adsOf, keyOf } from '../dealers/store.ts';
import { benchmarksOf, type Viewpoint } from './benchmark.ts';
import { TRAITS } from './cohorts.ts';
import { dateOf, daysOf, overlap, type Period } from './days.ts';
import { adIn, dealerPrefix, leadsByDay, viewedAdsOf } from './documents.ts';
import { type Figures, figuresOf, sumOver } from './figures.ts';

export const counts = { views: z.int(), leads: z.int() };
export const shownDays = z.array(z.object({ date: z.iso.date(), ...counts }));

export const adReport = shownDetails.extend({
  id: z.string(),
  ...counts,
  daysOnline: z.int(),
  viewsPerDay: z.number().nullable(),
  leadsPerDay: z.number().nullable(),
  total: z.object(counts).describe('Of all time.'),
  benchmark: z
    .object({ basis: z.array(z.enum(TRAITS)), viewsPerDay: z.number(), leadsPerDay: z.number() })
    .nullable(),
});
export type AdReport = z.infer<typeof adReport>;

/** A dealer's ads by id: listed, viewed or asked about. Leads that name no ad are under the empty id. */
export async function readDealer(db: Db, tenant: string, dealer: string): Promise<Figures[]> {
  const range = startingWith(dealerPrefix(tenant, dealer));
  const [listed, viewed, counted] = await Promise.all([
    adsOf(db).find({ tenant, dealer }).toArray(),
    viewedAdsOf(db).find({ _id: range }).toArray(),
    leadsByDay(db, range),
  ]);
  const details = new Map(listed.map((ad) => [ad.id, ad.details]));
  const views = new Map(viewed.map((ad) => [ad.ad, ad]));
  const leads = new Map([...counted].map(([key, days]) => [adIn(key), days]));
  const ids = [...new Set([...details.keys(), ...views.keys(), ...leads.keys()])].sort();

  // An ad that went to another dealer leaves its figures behind.
  const unlisted = ids.flatMap((id) => (id && !details.has(id) ? keyOf(tenant, id) : []));
  for (const ad of unlisted.length > 0 ? await findAll(adsOf(db), unlisted) : [])
    if (ad) details.set(ad.id, ad.details);
  return ids.map((id) => figuresOf(id, views.get(id), leads.get(id), details.get(id)));
}

export async function reportAds(db: Db, from: Viewpoint, ads: Figures[]): Promise<AdReport[]> {
  const { period } = from;
  const benchmarks = await benchmarksOf(db, from, ads);
  return ads.map(({ id, details, online, before, views, leads }, index) => {
    const span = online && overlap(online, period);
    const daysOnline = span ? daysOf(span).length : 0;
    const perDay = (byDay: Figures['views']): number | null =>
      daysOnline > 0 ? sumOver(byDay, span) / daysOnline : null;
    return {
      id,
      ...details,
      views: sumOver(views, period),
      leads: sumOver(leads, period),
      daysOnline,
      viewsPerDay: perDay(views),
      leadsPerDay: perDay(leads),
      total: { views: before + sumOver(views), leads: sumOver(leads) },
      benchmark: benchmarks[index]!,
    };
  });
}

/** Every day of the period, summed over the ads. */
export const reportDays = (ads: Figures[], period: Period): z.infer<typeof shownDays> =>
  daysOf(period).map((day) => ({
    date: dateOf(day),
    views: ads.reduce((sum, { views }) => sum + (views.get(day) ?? 0), 0),
    leads: ads.reduce((sum, { leads }) => sum + (leads.get(day) ?? 0), 0),
  }));
