import type { Db } from 'mongodb';
import { type Lead, PermanentError } from '../../../sdk/index.ts';
import { findAll } from '../../base/find-by-id.ts';
import { insertNew } from '../../base/mongo.ts';
import { patched, revise } from '../../base/revise.ts';
import type { Details } from '../dealers/shapes.ts';
import { keyOf } from '../dealers/store.ts';
import { dateOf, dayOf } from './days.ts';
import { adKey, type CountedLead, countedLeadsOf, readingsOf, viewedAdsOf } from './documents.ts';
import { groupBy } from './figures.ts';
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
  const counted = leads.map(({ id, dealer, ad, receivedAt: at, adDetails }): CountedLead => {
    const lead = { _id: keyOf(tenant, id), key: adKey(tenant, dealer, ad ?? ''), at, day: dayOf(at, zone) };
    return adDetails ? { ...lead, details: patched<Details>({}, adDetails) } : lead;
  });
  const keys = new Set(counted.map(({ key }) => key));

  const repeats = groupBy(await insertNew(countedLeadsOf(db), counted), ({ _id }) => _id);
  await revise(countedLeadsOf(db), [...repeats.keys()], (stored, _id) => {
    const lead = repeats.get(_id)!.reduce(withRepeat, stored!);
    keys.add(lead.key);
    return lead;
  });
  return (await findAll(viewedAdsOf(db), [...keys], { _id: 1 })).flatMap((ad) => ad?._id ?? []);
}

/** A repeat can be the earlier of the two, or bring the details that the first came without. */
function withRepeat(lead: CountedLead, { at, day, details }: CountedLead): CountedLead {
  return {
    ...lead,
    ...(at < lead.at && { at, day }),
    ...(details && { details: { ...details, ...lead.details } }),
  };
}
