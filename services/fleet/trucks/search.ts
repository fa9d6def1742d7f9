import type { Db, Filter } from 'mongodb';
import { byBytes, idsOf } from '../../base/mongo.ts';
import { marksOf } from '../history/documents.ts';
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

export const labelsWith = (search: string): Filter<StoredLabel> => ({
  $and: wordsOf(search).map((word) => ({ search: { $regex: literal(word) } })),
});

/**
 * The trucks that may match. A word can start anywhere, so MongoDB goes through the ids and names, but it
 * does so in their indexes and reads no document.
 */
export function searchCandidates(db: Db, tenant: string, search: string): Candidates {
  // MongoDB cannot leave out accents, so an id that may have any is a candidate.
  const $and = wordsOf(search).map((word) => ({
    _id: { $regex: `${literal(word)}|[^\\x00-\\x7f]`, $options: 'i' },
  }));
  return async (_id, limit) => {
    const labelled = await idsOf(labelsOf(db), { tenant, _id, ...labelsWith(search) }, limit, BY_SEARCH);
    const upTo = labelled.length === limit ? { $lte: labelled.at(-1) } : {};
    const others = await idsOf(marksOf(db), { _id: { ..._id, ...upTo }, $and }, limit);
    return [...new Set([...labelled, ...others])].sort(byBytes).slice(0, limit);
  };
}
