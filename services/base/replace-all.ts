import { BSON, type Collection } from 'mongodb';

/** Every other write to such a document must raise its revision too, or it can be overwritten. */
export interface Revised {
  _id: string;
  revision?: number;
}

// One update of many documents costs MongoDB under half of what an update for each does. More gain nothing.
const DOCUMENTS_PER_UPDATE = 200;
const BYTES_PER_UPDATE = 4_000_000;

/**
 * Replaces each document that still has its revision, and raises that. Gives back those that may not have
 * been written: MongoDB only tells how many were.
 */
export async function replaceAll<Doc extends Revised>(
  collection: Collection<Doc>,
  changed: Doc[],
): Promise<Doc[]> {
  return (await Promise.all([...portionsOf(changed)].map((some) => replaceInOne(collection, some)))).flat();
}

async function replaceInOne<Doc extends Revised>(collection: Collection<Doc>, some: Doc[]): Promise<Doc[]> {
  const ids = some.map(({ _id }) => _id);
  const ownOf = (values: unknown[]): object => ({
    $arrayElemAt: [{ $literal: values }, { $indexOfArray: [{ $literal: ids }, '$_id'] }],
  });
  const revisions = some.map(({ revision }) => revision ?? 0);
  const { matchedCount } = await collection.updateMany(
    { _id: { $in: ids }, $expr: { $eq: [{ $ifNull: ['$revision', 0] }, ownOf(revisions)] } } as never,
    [{ $replaceWith: ownOf(some.map((each, index) => ({ ...each, revision: revisions[index]! + 1 }))) }],
  );
  return matchedCount === some.length ? [] : some;
}

function* portionsOf<Doc extends object>(documents: Doc[]): Generator<Doc[]> {
  let [portion, bytes]: [Doc[], number] = [[], 0];
  for (const document of documents) {
    const size = BSON.calculateObjectSize(document);
    if (portion.length === DOCUMENTS_PER_UPDATE || (bytes > 0 && bytes + size > BYTES_PER_UPDATE)) {
      yield portion;
      [portion, bytes] = [[], 0];
    }
    portion.push(document);
    bytes += size;
  }
  if (portion.length > 0) yield portion;
}
