import type { Db } from 'mongodb';
import { findAll } from '../../base/find-by-id.ts';
import { type Cohort, cohortsOf } from './cohorts.ts';
import { daysOf, overlap, type Period } from './days.ts';
import { type Cell, CELL_DAYS, cellKey, cellsOf, viewedAdsOf } from './documents.ts';
import type { Figures } from './figures.ts';

// With fewer, a dealer could work out a rival's figures.
const OTHER_DEALERS = 5;

export interface Benchmark {
  basis: Cohort['basis'];
  viewsPerDay: number;
  leadsPerDay: number;
}

export interface Viewpoint {
  tenant: string;
  dealer: string;
  period: Period;
  /** All the dealer's ads, which are left out. */
  own: Figures[];
}

/** For each ad, the figures of its narrowest cohort that has enough other dealers in the period. */
export async function benchmarksOf(db: Db, from: Viewpoint, ads: Figures[]): Promise<(Benchmark | null)[]> {
  const choices = ads.map(({ details }) => cohortsOf(from.tenant, details));
  const cohorts = new Set(choices.flat().map(({ id }) => id));
  const cellDays = daysOf(from.period).filter((day, index) => index === 0 || day % CELL_DAYS === 0);
  const keys = [...cohorts].flatMap((cohort) => cellDays.map((day) => cellKey(cohort, day)));
  const cells = new Map((await findAll(cellsOf(db), keys)).map((cell, index) => [keys[index]!, cell]));

  async function measure({ id, basis }: Cohort): Promise<Benchmark | null> {
    const { online, views, leads } = sumsOfOthers(id, cells, from);
    if (online < OTHER_DEALERS || !(await hasEnoughDealers(db, id, from))) return null;
    return { basis, viewsPerDay: views / online, leadsPerDay: leads / online };
  }

  const measured = new Map<string, Promise<Benchmark | null>>();
  return Promise.all(
    choices.map(async (narrowestFirst) => {
      for (const cohort of narrowestFirst) {
        if (!measured.has(cohort.id)) measured.set(cohort.id, measure(cohort));
        const benchmark = await measured.get(cohort.id);
        if (benchmark) return benchmark;
      }
      return null;
    }),
  );
}

function sumsOfOthers(
  cohort: string,
  cells: Map<string, Cell | undefined>,
  { period, own }: Viewpoint,
): { online: number; views: number; leads: number } {
  const sums = { online: 0, views: 0, leads: 0 };
  for (const day of daysOf(period)) {
    const cell = cells.get(cellKey(cohort, day));
    for (const sum of ['online', 'views', 'leads'] as const) sums[sum] += cell?.[sum][day % CELL_DAYS] ?? 0;
  }
  for (const { posted } of own) {
    if (!posted?.cohorts.includes(cohort)) continue;
    for (const day of daysOf(overlap(posted, period))) {
      sums.online--;
      sums.views -= posted.views[day - posted.from]!;
      sums.leads -= posted.leads[day - posted.from]!;
    }
  }
  return sums;
}

/** Stops at the dealer that makes it enough, so a large cohort costs no more than a small one. */
async function hasEnoughDealers(db: Db, cohort: string, { dealer, period }: Viewpoint): Promise<boolean> {
  const seen = new Set([dealer]);
  while (seen.size <= OTHER_DEALERS) {
    const filter = {
      'posted.cohorts': cohort,
      'posted.to': { $gte: period.from },
      'posted.from': { $lte: period.to },
      dealer: { $nin: [...seen] },
    };
    const options = { projection: { dealer: 1 }, limit: 2 * OTHER_DEALERS };
    const ads = await viewedAdsOf(db).find(filter, options).toArray();
    for (const ad of ads) seen.add(ad.dealer);
    if (ads.length < options.limit) break;
  }
  return seen.size > OTHER_DEALERS;
}
