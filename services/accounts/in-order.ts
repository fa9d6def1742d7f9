import type { Collection, Filter, WithId } from 'mongodb';
import { after, type Page, type Paging, toPage } from '../base/http/shapes.ts';

/** A page of documents by a field that no two share. Without a tenant, it is of all tenants. */
export async function inOrder<Doc extends { _id: string }, Item>(
  collection: Collection<Doc>,
  field: keyof Doc & string,
  paging: Paging,
  show: (document: WithId<Doc>) => Item,
  tenant?: string,
): Promise<Page<Item>> {
  const filter = { tenant, [field]: { $gt: after(paging) ?? '' } } as Filter<Doc>;
  const rows = await collection.find(filter, { sort: { [field]: 1 }, limit: paging.limit + 1 }).toArray();
  return toPage(rows, paging.limit, (row) => String((row as Doc)[field]), show);
}
