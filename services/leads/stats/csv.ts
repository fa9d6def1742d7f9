import { Readable } from 'node:stream';
import type { Db } from 'mongodb';
import { csvStream } from '../../base/files/csv-writer.ts';
import type { Viewpoint } from './benchmark.ts';
import { dateOf, daysOf } from './days.ts';
import { reportAds } from './report.ts';

const AD_COLUMNS = ['title', 'make', 'model', 'year', 'price', 'views', 'leads', 'daysOnline'] as const;
const RATES = ['viewsPerDay', 'leadsPerDay'] as const;

// A spreadsheet with a decimal comma would read 1.125 as a thousand and more.
const rounded = (rate?: number | null): number | null => (rate == null ? null : Number(rate.toFixed(2)));

async function* adRows(db: Db, from: Viewpoint): AsyncIterable<unknown[][]> {
  const ads = from.own.filter(({ id }) => id);
  yield (await reportAds(db, from, ads)).map((ad) => [
    ad.id,
    ...AD_COLUMNS.map((column) => ad[column]),
    ...RATES.map((rate) => rounded(ad[rate])),
    ...RATES.map((rate) => rounded(ad.benchmark?.[rate])),
    ad.benchmark?.basis.join(' '),
  ]);
}

function* dayRows({ own, period }: Viewpoint): Iterable<unknown[][]> {
  for (const day of daysOf(period)) {
    yield own
      .filter(({ online, leads }) => leads.has(day) || (online && day >= online.from && day <= online.to))
      .map(({ id, views, leads }) => [dateOf(day), id, views.get(day) ?? 0, leads.get(day) ?? 0]);
  }
}

export const statsCsv = (db: Db, from: Viewpoint, by: 'ad' | 'day'): AsyncIterable<string> =>
  by === 'day'
    ? csvStream(['date', 'ad', 'views', 'leads'], Readable.from(dayRows(from)))
    : csvStream(
        ['ad', ...AD_COLUMNS, ...RATES, 'benchmarkViewsPerDay', 'benchmarkLeadsPerDay', 'benchmarkBasis'],
        adRows(db, from),
      );
