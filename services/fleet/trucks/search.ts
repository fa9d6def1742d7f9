import type { Db } from 'mongodb';
import { firstMatches } from '../../base/first-matches.ts';
import { byBytes } from '../../base/mongo.ts';
import { BY_SEARCH, BY_TAG, plain, searchText, type TruckLabel } from './labels.ts';
import type { Candidates } from './scan.ts';
import { searchablesOf, suffixShortcuts, wordsOf } from './suffixes.ts';

export function matcherOf(search: string): (truck: TruckLabel & { id: string }) => boolean {
  const words = wordsOf(plain(search));
  return ({ id, name }) => {
    const text = searchText(id, name);
    return words.every((word) => text.includes(word));
  };
}

const literal = (word: string): string =>
  [...word].map((character) => `\\x{${character.codePointAt(0)!.toString(16)}}`).join('');

/** The trucks that may match: by their labels, and, unless they need a tag, by their marks. */
export function searchCandidates(db: Db, tenant: string, search: string, tag?: string): Candidates {
  const [labels, marks] = searchablesOf(db);
  const words = wordsOf(plain(search));
  // The empty filters are for a search without words, since `$and` may not be empty.
  const byLabel = {
    filter: { $and: [{}, ...words.map((word) => ({ search: { $regex: literal(word) } }))] },
    walk: { hint: tag ? BY_TAG : BY_SEARCH, part: { tenant, ...(tag && { tags: tag }) } },
  };
  // MongoDB cannot leave out accents, so an id that may have any passes.
  const inId = (word: string): object => ({
    _id: { $regex: `${literal(word)}|[^\\x00-\\x7f]`, $options: 'i' },
  });
  const byMark = { filter: { $and: [{}, ...words.map(inId)] } };
  const common = { shortcuts: suffixShortcuts(tenant, words), projection: { _id: 1 } };

  return async (ids, limit) => {
    const found = await Promise.all([
      firstMatches(labels!, { ...common, ...byLabel, ids }, limit),
      tag ? [] : firstMatches(marks!, { ...common, ...byMark, ids }, limit),
    ]);
    return [...new Set(found.flat().map(({ _id }) => _id))].sort(byBytes).slice(0, limit);
  };
}
