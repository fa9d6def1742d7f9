import type { Collection, Document, WithId } from 'mongodb';
import { merged } from './merged.ts';

/** Each id's document, in the order of the ids. */
export async function findAll<Doc extends { _id: string }>(
  collection: Collection<Doc>,
  ids: string[],
  projection?: Document,
): Promise<(WithId<Doc> | undefined)[]> {
  const found = await collection
    .find({ _id: { $in: ids } } as never, { projection, batchSize: ids.length + 1 })
    .toArray();
  const byId = new Map(found.map((document) => [document._id as string, document]));
  return ids.map((id) => byId.get(id));
}

/** A look-up by id whose overlapping calls share one query. */
export const findById = <Doc extends { _id: string }>(
  collection: Collection<Doc>,
  projection?: Document,
  spacingMs?: number,
): ((id: string) => Promise<WithId<Doc> | undefined>) =>
  merged((ids: string[]) => findAll(collection, ids, projection), spacingMs);
