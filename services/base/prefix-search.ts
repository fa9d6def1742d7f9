import type { Collection, Filter } from 'mongodb';
import { z } from 'zod';

const LAST_CHARACTER = '\u{10FFFF}';
// In pages: how many matches are few enough to sort, and how far to look for a page among the first ids.
const FEW = 5;
const WALK = 20;

/** For a collection whose documents keep their `searchTerms` as `search`. */
export const BY_SEARCH = { search: 1 } as const;

export const searchText = z.string().max(254).optional();

const termOf = (tenant: string, text: string): string => `${tenant}/${text.normalize().toLowerCase()}`;

export const searchTerms = (tenant: string, texts: (string | undefined)[]): string[] =>
  texts.flatMap((text) => (text ? termOf(tenant, text) : []));

/**
 * The first documents by id that pass a filter and have a text that starts so, in any case. The index gives
 * all matches to be sorted, so where there are many, the first ids are tried before it.
 */
export async function searchFor<Doc extends { _id: string }>(
  collection: Collection<Doc>,
  tenant: string,
  start: string,
  { _id, ...more }: Filter<Doc>,
  limit: number,
): Promise<Doc[]> {
  const term = termOf(tenant, start);
  const matching = { search: { $elemMatch: { $gte: term, $lt: term + LAST_CHARACTER } } } as Filter<Doc>;
  const first = ($match: object, $limit: number): object[] => [{ $match }, { $sort: { _id: 1 } }, { $limit }];

  if ((await collection.countDocuments(matching, { limit: FEW * limit })) === FEW * limit) {
    const walk = [...first({ _id }, WALK * limit), { $match: { ...more, ...matching } }, { $limit: limit }];
    const found = await collection.aggregate<Doc>(walk).toArray();
    if (found.length === limit) return found;
  }
  return collection
    .aggregate<Doc>(first({ _id, ...more, ...matching }, limit), { hint: BY_SEARCH })
    .toArray();
}
