import type { Collection } from 'mongodb';
import { findAll } from './find-by-id.ts';
import { insertNew } from './mongo.ts';

/**
 * Stores each document unless its id is taken, and gives what is stored under each id. It looks before
 * it inserts: one duplicate makes MongoDB insert all its neighbours one by one, at ten times the cost.
 */
export async function keepFirst<Doc extends { _id: string }>(
  collection: Collection<Doc>,
  documents: Doc[],
): Promise<Doc[]> {
  const firsts = new Map<string, Doc>();
  async function readBack(some: Doc[]): Promise<void> {
    const ids = some.map(({ _id }) => _id);
    if (ids.length === 0) return;
    for (const stored of await findAll(collection, ids)) if (stored) firsts.set(stored._id, stored as Doc);
  }

  await readBack(documents);
  const fresh = documents.filter((each) => !firsts.has(each._id) && firsts.set(each._id, each));
  await readBack(await insertNew(collection, fresh));
  return documents.map(({ _id }) => firsts.get(_id)!);
}
