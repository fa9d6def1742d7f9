import type { Db, Filter } from 'mongodb';
import { csvStream } from '../../base/files/csv-writer.ts';
import { leadsOf, type StoredLead } from './documents.ts';

const OF_LEAD = [
  'externalId',
  'receivedAt',
  'dealer',
  'ad',
  'status',
  'name',
  'email',
  'phone',
  'text',
  'source',
] as const;
const OF_AD = ['title', 'make', 'model', 'year', 'price', 'url'] as const;
const ROWS_AT_ONCE = 500;

/** Every lead that matches, newest first, in constant memory. */
export function leadsCsv(db: Db, filter: Filter<StoredLead>): AsyncIterable<string> {
  async function* rows(): AsyncIterable<unknown[][]> {
    const chunk: unknown[][] = [];
    const options = {
      sort: { receivedAt: -1, _id: -1 },
      projection: { raw: 0 },
      batchSize: ROWS_AT_ONCE,
    } as const;
    for await (const lead of leadsOf(db).find(filter, options)) {
      const row = [
        lead._id,
        ...OF_LEAD.map((field) => lead[field]),
        ...OF_AD.map((field) => lead.adDetails?.[field]),
      ];
      if (chunk.push(row) === ROWS_AT_ONCE) yield chunk.splice(0);
    }
    yield chunk;
  }
  return csvStream(['id', ...OF_LEAD, ...OF_AD], rows());
}
