import type { Collection, Filter } from 'mongodb';
import { z } from 'zod';
import { firstMatches, type Search } from './first-matches.ts';

const LAST_CHARACTER = '\u{10FFFF}';

/** For a collection whose documents keep their `searchTerms` as `search`. */
export const BY_SEARCH = { search: 1 } as const;

export const searchText = z.string().max(254).optional();

const termOf = (tenant: string, text: string): string => `${tenant}/${text.normalize().toLowerCase()}`;

export const searchTerms = (tenant: string, texts: (string | undefined)[]): string[] =>
  texts.flatMap((text) => (text ? termOf(tenant, text) : []));

/** For a list of texts of which one starts so. */
export const oneStartsWith = (start: string): object => ({
  $elemMatch: { $gte: start, $lt: start + LAST_CHARACTER },
});

/** The first documents by id that have a text that starts so, in any case. */
export function searchFor<Doc extends { _id: string }>(
  collection: Collection<Doc>,
  tenant: string,
  start: string,
  { ids, walk }: Pick<Search<Doc>, 'ids' | 'walk'>,
  limit: number,
): Promise<Doc[]> {
  const filter = { search: oneStartsWith(termOf(tenant, start)) } as Filter<Doc>;
  const shortcuts = [{ hint: BY_SEARCH, part: filter }];
  return firstMatches(collection, { ids, filter, walk, shortcuts }, limit);
}
