import type { Db } from 'mongodb';
import { type Lead, PermanentError } from '../../../sdk/index.ts';
import { findAll } from '../../base/find-by-id.ts';
import { groupBy } from '../../base/group-by.ts';
import { keepFirst } from '../../base/keep-first.ts';
import { revise } from '../../base/revise.ts';
import { keyOf } from '../dealers/store.ts';
import { dateOf, dayOf } from './days.ts';
import { adKey, countedLeadsOf, readingsOf, viewedAdsOf } from './documents.ts';
import { type DaySummary, inOrder, summarise } from './totals.ts';

const READINGS_PER_DAY = 10_000;

export interface Total {
  dealer: string;
  ad: string;
  at: number;
  views: number;
}

/** Gives the keys of the ads. */
export async function writeTotals(db: Db, tenant: string, zone: string, totals: Total[]): Promise<string[]> {
  const byAd = groupBy(totals, ({ dealer, ad }) => adKey(tenant, dealer, ad));
  const keys = [...byAd.keys()];
  const known = await findAll(viewedAdsOf(db), keys, { zone: 1 });
  const byDay = new Map(
    keys.flatMap((key, index) => [
      ...groupBy(byAd.get(key)!, ({ at }) => `${key}/${dayOf(at, known[index]?.zone ?? zone)}`),
    ]),
  );

  const summaries = new Map(keys.map((key) => [key, new Map<number, DaySummary>()]));
  await revise(readingsOf(db), [...byDay.keys()], (stored, _id) => {
    const cut = _id.lastIndexOf('/');
    const day = Number(_id.slice(cut + 1));
    const added = byDay.get(_id)!;
    const readings = inOrder((stored?.readings ?? []).concat(added.map(({ at, views }) => [at, views])));
    if (readings.length > READINGS_PER_DAY)
      throw new PermanentError(`Ad ${added[0]!.ad} has over ${READINGS_PER_DAY} totals on ${dateOf(day)}.`);
    summaries.get(_id.slice(0, cut))!.set(day, summarise(readings));
    return { ...stored, _id, readings };
  });

  await revise(viewedAdsOf(db), keys, (stored, _id) => {
    const { dealer, ad } = byAd.get(_id)![0]!;
    const days = { ...stored?.days };
    // Readings are only ever added, so the summary of more of them is the newer one.
    for (const [day, summary] of summaries.get(_id)!)
      if (summary.readings > (days[day]?.readings ?? 0)) days[day] = summary;
    return { _id, dealer, ad, listed: keyOf(tenant, ad), zone, ...stored, days };
  });
  return keys;
}

/** Gives the keys of the ads that have readings; the others are in no cohort. */
export async function writeLeads(db: Db, tenant: string, zone: string, leads: Lead[]): Promise<string[]> {
  const counted = leads.map(({ id, dealer, ad, receivedAt }) => ({
    _id: keyOf(tenant, id),
    key: adKey(tenant, dealer, ad ?? ''),
    day: dayOf(receivedAt, zone),
  }));
  await keepFirst(countedLeadsOf(db), counted);
  // Also a repeat's ad: the first try may have ended before its cohorts were brought up to date.
  const keys = [...new Set(counted.map(({ key }) => key))];
  return (await findAll(viewedAdsOf(db), keys, { _id: 1 })).flatMap((ad) => ad?._id ?? []);
}
