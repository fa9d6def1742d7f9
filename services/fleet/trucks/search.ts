import type { Db, Filter } from 'mongodb';
import { byBytes, idsOf } from '../../base/mongo.ts';
import { marksOf, truckKey } from '../history/documents.ts';
import { BY_SEARCH, labelsOf, plain, searchText, type StoredLabel, type TruckLabel } from './labels.ts';
import type { Candidates } from './scan.ts';

const wordsOf = (search: string): string[] => plain(search).split(/\s+/);

export function matcherOf(search: string): (truck: TruckLabel & { id: string }) => boolean {
  const words = wordsOf(search);
  return ({ id, name }) => {
    const text = searchText(id, name);
    return words.every((word) => text.includes(word));
  };
}

const literal = (word: string): string =>
  [...word].map((character) => `\\x{${character.codePointAt(0)!.toString(16)}}`).join('');

const havingAll = (search: string): string =>
  wordsOf(search)
    .map((word) => `(?=.*${literal(word)})`)
    .join('');

export const labelsWith = (search: string): Filter<StoredLabel> => ({
  search: { $regex: `^${havingAll(search)}`, $options: 's' },
});

/**
 * The trucks that may match. A word can start anywhere, so MongoDB goes through the ids and names, but it
 * does so in their indexes and reads no document.
 */
export function searchCandidates(db: Db, tenant: string, search: string): Candidates {
  // MongoDB cannot leave out accents, so an id that may have any is a candidate.
  const $regex = `^.{${truckKey(tenant, '').length}}(?:${havingAll(search)}|.*[^\\x00-\\x7f])`;
  return async (_id, limit) => {
    const labelled = await idsOf(labelsOf(db), { tenant, _id, ...labelsWith(search) }, limit, BY_SEARCH);
    const upTo = labelled.length === limit ? { $lte: labelled.at(-1) } : {};
    const others = await idsOf(marksOf(db), { _id: { ..._id, ...upTo, $regex, $options: 'is' } }, limit);
    return [...new Set([...labelled, ...others])].sort(byBytes).slice(0, limit);
  };
}
