import type { Collection, Document, Filter } from 'mongodb';

/** An index, and the part of it that holds every match. */
export interface Way<Doc> {
  hint: Document;
  part: Filter<Doc>;
}

export interface Search<Doc> {
  ids: { $gt: string; $lt: string; $eq?: string };
  filter: Filter<Doc>;
  /** Its part is in the order of the ids, so a page can end early. Nothing outside it matches. */
  walk?: Way<Doc>;
  /** Their parts are in another order, so all of one must be read and sorted. */
  shortcuts: Way<Doc>[];
  projection?: Document;
}

const FIRST_PAGES = 3;
const GROWTH = 4;
// A step of the walk costs about a quarter of a document that a shortcut finds.
const STEPS_PER_DOCUMENT = 4;

/**
 * The first documents by id that pass a filter. A shortcut is quick for a rare match and the walk for a common
 * one, so they take turns with a growing budget, and the whole costs a few times the better of them.
 */
export async function firstMatches<Doc extends { _id: string }>(
  collection: Collection<Doc>,
  { ids, filter, walk = { hint: { _id: 1 }, part: {} }, shortcuts, projection }: Search<Doc>,
  limit: number,
): Promise<Doc[]> {
  const found: Doc[] = [];
  const find = ({ part, hint }: Way<Doc>, more: object[], options: object): Promise<Doc[]> =>
    collection
      .find<Doc>({ $and: [part, ...more] } as Filter<Doc>, { hint, sort: { _id: 1 }, ...options })
      .toArray();
  const take = async (way: Way<Doc>, _id: object): Promise<number> =>
    found.push(
      ...(await find(way, [{ _id }, walk.part, filter], {
        projection,
        limit: limit - found.length,
        batchSize: limit,
      })),
    );

  for (let left = ids, budget = FIRST_PAGES * limit; ; budget *= GROWTH) {
    const sizes = await Promise.all(
      shortcuts.map(({ part, hint }) => collection.countDocuments(part, { hint, limit: budget })),
    );
    const least = Math.min(...sizes);
    if (least < budget) {
      if (least > 0) await take(shortcuts[sizes.indexOf(least)]!, left);
      return found;
    }
    const stretch = { skip: STEPS_PER_DOCUMENT * budget, limit: 1, projection: { _id: 1 } };
    const [last] = await find(walk, [{ _id: left }], stretch);
    if ((await take(walk, { ...left, ...(last && { $lte: last._id }) })) === limit || !last) return found;
    left = { ...left, $gt: last._id };
  }
}
