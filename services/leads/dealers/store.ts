import type { Collection, Db } from 'mongodb';
import { PermanentError, type Rejection } from '../../../sdk/index.ts';
import { upsertAll } from '../../base/bulk-upsert.ts';
import { createCompressed } from '../../base/mongo.ts';
import { BY_SEARCH, searchTerms } from '../../base/prefix-search.ts';
import type { Revised } from '../../base/replace-all.ts';
import { patched } from '../../base/revise.ts';
import { adChange, dealerChange, type Details } from './shapes.ts';

export interface Dealer extends Revised {
  tenant: string;
  id: string;
  name?: string;
  email?: string;
  search?: string[];
}

export interface Ad extends Revised {
  tenant: string;
  id: string;
  dealer: string;
  details: Details;
}

const SEARCHED_WORDS = 8;

export const dealersOf = (db: Db): Collection<Dealer> => db.collection('dealers');
export const adsOf = (db: Db): Collection<Ad> => db.collection('ads');
export const keyOf = (tenant: string, id: string): string => `${tenant}/${id}`;

export async function prepareDealers(db: Db): Promise<void> {
  await createCompressed(db, dealersOf(db).collectionName);
  await createCompressed(db, adsOf(db).collectionName);
  await dealersOf(db).createIndex({ email: 1 }, { sparse: true });
  await dealersOf(db).createIndex(BY_SEARCH);
  await adsOf(db).createIndex({ tenant: 1, dealer: 1, _id: 1 });
}

export const upsertDealers = (db: Db, tenant: string, items: unknown[]): Promise<Rejection[]> =>
  upsertAll(dealersOf(db), items, {
    shape: dealerChange,
    keyOf: ({ id }) => keyOf(tenant, id),
    apply(stored, change, _id) {
      const dealer = patched<Dealer>(stored ?? { _id, tenant, id: change.id }, change);
      // So many names start with Garage or Auto that people search by a later word.
      const words = dealer.name?.split(/\s+/) ?? [];
      const names = words.slice(0, SEARCHED_WORDS).map((_word, index) => words.slice(index).join(' '));
      return { ...dealer, search: searchTerms(tenant, [dealer.id, dealer.email, ...names]) };
    },
  });

/** Also gives the ids of the ads that it took, changed or not. */
export async function upsertAds(
  db: Db,
  tenant: string,
  items: unknown[],
): Promise<{ rejected: Rejection[]; ids: string[] }> {
  const ids = new Set<string>();
  const rejected = await upsertAll(adsOf(db), items, {
    shape: adChange,
    keyOf: ({ id }) => keyOf(tenant, id),
    apply(stored, { id, dealer = stored?.dealer, ...details }, _id) {
      if (dealer === undefined) throw new PermanentError('dealer: a new ad needs its dealer');
      ids.add(id);
      return { ...stored, _id, tenant, id, dealer, details: patched(stored?.details ?? {}, details) };
    },
  });
  return { rejected, ids: [...ids] };
}
