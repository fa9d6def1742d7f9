import type { Collection, Db } from 'mongodb';
import { pause } from '../../../sdk/index.ts';
import type { Way } from '../../base/first-matches.ts';
import { derivedId } from '../../base/ids.ts';
import { piecesOf } from '../../base/pieces.ts';
import { oneStartsWith } from '../../base/prefix-search.ts';
import type { Task } from '../../base/tasks.ts';
import { marksOf, splitTruckKey } from '../history/documents.ts';
import { labelsOf, searchText } from './labels.ts';

/** A label, or a mark, whose text is its id. */
export interface Searchable {
  _id: string;
  search?: string;
  /** The start of each suffix of its words, so that a word's middle is some entry's start. The task adds them. */
  suffixes?: string[];
  /** The `search` that they are of. */
  suffixed?: string;
}

const BY_SUFFIX = { suffixes: 1 } as const;
const SUFFIX_LENGTH = 8;
const MOST_SHORTCUTS = 4;
// About a tenth of a core, so that a new fleet's positions hardly wait for its search.
const TRUCKS_PER_SECOND = 500;
const IDLE_REST_MS = 5000;
const CHECK_EVERY_MS = 600_000;

export const WAITING = { suffixes: null as never };

export const searchablesOf = (db: Db): Collection<Searchable>[] =>
  [labelsOf(db), marksOf(db)] as unknown as Collection<Searchable>[];

export const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Shorter than a tenant's id. Tenants that share one only make each other's searches look further. */
const scopeOf = (tenant: string): string => derivedId('s', tenant).slice(-5);

function suffixesOf({ _id, search }: Searchable): string[] {
  const { tenant, truck } = splitTruckKey(_id);
  const scope = scopeOf(tenant);
  const suffixes = wordsOf(search ?? searchText(truck)).flatMap((word) =>
    [...word].map((_character, at, all) => scope + all.slice(at, at + SUFFIX_LENGTH).join('')),
  );
  return [...new Set(suffixes)];
}

/** One for each of the words' longest pieces. What still waits for its suffixes is in every one. */
export const suffixShortcuts = (tenant: string, words: string[]): Way<Searchable>[] =>
  words
    .flatMap((word) =>
      piecesOf([...word], SUFFIX_LENGTH).map((_piece, index) =>
        [...word].slice(0, (index + 1) * SUFFIX_LENGTH).slice(-SUFFIX_LENGTH),
      ),
    )
    .sort((one, other) => other.length - one.length)
    .slice(0, MOST_SHORTCUTS)
    .map((piece) => ({
      hint: BY_SUFFIX,
      part: { $or: [{ suffixes: oneStartsWith(scopeOf(tenant) + piece.join('')) }, WAITING] },
    }));

export async function prepareSuffixes(db: Db): Promise<void> {
  await Promise.all(searchablesOf(db).map((each) => each.createIndex(BY_SUFFIX)));
}

/** It only updates, so it cannot bring back an erased truck; and not a label whose text has changed meanwhile. */
async function addSuffixes(collection: Collection<Searchable>): Promise<number> {
  const options = { hint: BY_SUFFIX, limit: TRUCKS_PER_SECOND, projection: { search: 1 } };
  const updates = (await collection.find(WAITING, options).toArray()).map((each) => ({
    updateOne: {
      filter: { search: null as never, ...each },
      update: { $set: { suffixes: suffixesOf(each), suffixed: each.search } },
    },
  }));
  if (updates.length > 0) await collection.bulkWrite(updates, { ordered: false });
  return updates.length;
}

/** During an upgrade, a process of an earlier release may change a name and leave its suffixes. */
export async function dropStaleSuffixes(db: Db): Promise<void> {
  await labelsOf(db).updateMany(
    { suffixed: { $exists: true }, $expr: { $ne: ['$suffixed', '$search'] } },
    { $unset: { suffixes: true, suffixed: true } },
  );
}

export function suffixTask(db: Db): Task {
  let checkAt = Date.now() + CHECK_EVERY_MS;
  async function run(signal: AbortSignal): Promise<void> {
    let added = 0;
    for (const collection of searchablesOf(db)) added += await addSuffixes(collection);
    if (added === 0) await pause(IDLE_REST_MS, signal);
    if (Date.now() < checkAt) return;
    checkAt = Date.now() + CHECK_EVERY_MS;
    await dropStaleSuffixes(db);
  }
  return { name: 'truck-suffixes', groups: ['history'], everyMs: 1000, run };
}
