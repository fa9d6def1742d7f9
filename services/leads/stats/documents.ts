import type { Collection, Db, Filter } from 'mongodb';
import { createCompressed } from '../../base/mongo.ts';
import type { Revised } from '../../base/replace-all.ts';
import type { ByDay, Period } from './days.ts';
import type { DaySummary, Reading } from './totals.ts';

/** One ad's readings of one day. All are kept, since a late one can show a restart between any two. */
export interface DayReadings extends Revised {
  readings: Reading[];
}

/** What an ad adds to its cohorts: for each day online, its views and leads. */
export interface Share extends Period {
  cohorts: string[];
  views: number[];
  leads: number[];
}

/** An ad that has readings, under its `adKey`. */
export interface ViewedAd extends Revised {
  dealer: string;
  ad: string;
  /** The ad's id in the list of ads. */
  listed: string;
  /** The tenant's at the first reading. It stays, so that a replay puts each reading on the same day. */
  zone: string;
  days: Record<number, DaySummary>;
  /** The share that the cohorts hold now, and the ledger entry that put it there. */
  posted?: Share;
  entry?: number;
}

/** One for each lead, so that a repeat counts once and a spike costs only inserts. */
export interface CountedLead {
  _id: string;
  /** The `adKey`, with an empty ad for a lead that names none. */
  key: string;
  day: number;
}

/** The sums of one cohort over `CELL_DAYS` days. */
export interface Cell extends Revised {
  entry: number;
  online: number[];
  views: number[];
  leads: number[];
}

export const CELL_DAYS = 32;
export const cellKey = (cohort: string, day: number): string => `${cohort}/${Math.floor(day / CELL_DAYS)}`;

export const dealerPrefix = (tenant: string, dealer: string): string =>
  `${tenant}/${encodeURIComponent(dealer)}/`;
export const adKey = (tenant: string, dealer: string, ad: string): string =>
  dealerPrefix(tenant, dealer) + encodeURIComponent(ad);
export const adIn = (key: string): string => decodeURIComponent(key.slice(key.lastIndexOf('/') + 1));

export const readingsOf = (db: Db): Collection<DayReadings> => db.collection('ad_readings');
export const viewedAdsOf = (db: Db): Collection<ViewedAd> => db.collection('ad_views');
export const countedLeadsOf = (db: Db): Collection<CountedLead> => db.collection('ad_leads');
export const cellsOf = (db: Db): Collection<Cell> => db.collection('ad_cohorts');

/** For each ad, its number of leads by day. The index alone answers it. */
export async function leadsByDay(db: Db, keys: Filter<CountedLead>['key']): Promise<Map<string, ByDay>> {
  const ads = new Map<string, ByDay>();
  const options = { projection: { _id: 0, key: 1, day: 1 }, batchSize: 10_000 };
  for (const { key, day } of await countedLeadsOf(db).find({ key: keys }, options).toArray()) {
    const days = ads.get(key) ?? new Map<number, number>();
    ads.set(key, days.set(day, (days.get(day) ?? 0) + 1));
  }
  return ads;
}

export async function prepareStats(db: Db): Promise<void> {
  for (const of of [readingsOf, viewedAdsOf, countedLeadsOf, cellsOf])
    await createCompressed(db, of(db).collectionName);
  await countedLeadsOf(db).createIndex({ key: 1, day: 1 });
  await viewedAdsOf(db).createIndexes([
    { key: { listed: 1 } },
    { key: { 'posted.cohorts': 1, 'posted.to': 1, 'posted.from': 1, dealer: 1 } },
  ]);
}
