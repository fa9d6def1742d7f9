import type { Collection, Document, Filter, WithId } from 'mongodb';
import { after, type Page, type Paging, toPage } from './http/shapes.ts';

/** A page of documents by a date, newest first. It needs an index on the filter's fields, that date and `_id`. */
export async function newestFirst<Doc extends { _id: string }, Item>(
  collection: Collection<Doc>,
  filter: Filter<Doc>,
  field: keyof Doc & string,
  paging: Paging,
  show: (document: WithId<Doc>) => Item,
  projection?: Document,
): Promise<Page<Item>> {
  const [time, id] = after(paging, /^\d{1,15} ./s)?.split(/ (.*)/s) ?? [];
  const at = new Date(Number(time));
  const older = id ? { [field]: { $lte: at }, $nor: [{ [field]: at, _id: { $gte: id } }] } : {};

  const rows = await collection
    .find({ $and: [filter, older] } as Filter<Doc>, {
      sort: { [field]: -1, _id: -1 },
      limit: paging.limit + 1,
      projection,
    })
    .toArray();
  return toPage(rows, paging.limit, (row) => `${Number((row as Document)[field])} ${String(row._id)}`, show);
}
