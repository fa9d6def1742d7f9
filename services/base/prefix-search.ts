import { z } from 'zod';

const LAST_CHARACTER = '\u{10FFFF}';

/** For a collection whose documents keep their `searchTerms` as `search`. */
export const BY_SEARCH = { search: 1 } as const;

export const searchText = z.string().max(254).optional();

const termOf = (tenant: string, text: string): string => `${tenant}/${text.normalize().toLowerCase()}`;

export const searchTerms = (tenant: string, texts: (string | undefined)[]): string[] =>
  texts.flatMap((text) => (text ? termOf(tenant, text) : []));

/** Matches the documents with a text that starts so, in any case. */
export function searchingFor(tenant: string, start: string): { search: object } {
  const term = termOf(tenant, start);
  return { search: { $elemMatch: { $gte: term, $lt: term + LAST_CHARACTER } } };
}
