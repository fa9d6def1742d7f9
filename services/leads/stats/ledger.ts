import { isDeepStrictEqual } from 'node:util';
import type { Collection, Db } from 'mongodb';
import { findAll } from '../../base/find-by-id.ts';
import { insertNew } from '../../base/mongo.ts';
import { patched, revise } from '../../base/revise.ts';
import { adsOf } from '../dealers/store.ts';
import { shareOf } from './cohorts.ts';
import { type Cell, CELL_DAYS, cellKey, cellsOf, leadsByDay, type Share, viewedAdsOf } from './documents.ts';
import { figuresOf } from './figures.ts';

// Cohorts keep running sums, so that reading a benchmark costs the same for any number of dealers. Adding
// to a sum must happen once, whoever crashes or runs beside us. So a tenant's changes are first written
// down as one numbered entry, which anyone finishes before making the next, and each document
// remembers the last entry that it took.

interface Change {
  key: string;
  before?: Share;
  after?: Share;
}

interface Ledger {
  _id: string;
  entry: number;
  /** The changes of an unfinished entry, as JSON, which is a fifth of their size in BSON. */
  open?: string;
}

type Sums = Pick<Cell, 'online' | 'views' | 'leads'>;

const SUMS = ['online', 'views', 'leads'] as const;
// An entry writes each of its cells once, and ads share their cells.
const ADS_PER_ENTRY = 2000;
// At three bytes a character, this still fits one document.
const LONGEST_ENTRY = 5_000_000;

export const ledgersOf = (db: Db): Collection<Ledger> => db.collection('ad_ledgers');
const zeros = (): number[] => new Array<number>(CELL_DAYS).fill(0);

/** Brings the cohorts up to date with these ads, which must have readings. */
export async function postAds(db: Db, tenant: string, keys: string[]): Promise<void> {
  for (let start = 0; start < keys.length;) {
    const ledger = await ledgersOf(db).findOne({ _id: tenant });
    if (!ledger) await insertNew(ledgersOf(db), [{ _id: tenant, entry: 0 }]);
    else if (ledger.open) await finish(db, ledger, JSON.parse(ledger.open) as Change[]);
    else start += await enter(db, ledger, keys.slice(start, start + ADS_PER_ENTRY));
  }
}

/** Gives how many of the keys it has dealt with: none if another writer came first. */
async function enter(db: Db, { _id, entry }: Ledger, keys: string[]): Promise<number> {
  const changes = await changesOf(db, _id, keys);
  // Also without changes, the number goes up: a writer that read these ads earlier must not get in after us.
  const open = changes.length > 0 ? JSON.stringify(changes) : undefined;
  if (open && open.length > LONGEST_ENTRY && keys.length > 1)
    return enter(db, { _id, entry }, keys.slice(0, keys.length >> 1));
  const next = { _id, entry: entry + 1, open };
  const { matchedCount } = await ledgersOf(db).replaceOne({ _id, entry }, next);
  if (matchedCount > 0 && open) await finish(db, next, changes);
  return matchedCount > 0 ? keys.length : 0;
}

async function changesOf(db: Db, tenant: string, keys: string[]): Promise<Change[]> {
  const viewed = (await findAll(viewedAdsOf(db), keys)).filter((ad) => ad !== undefined);
  const listedKeys = viewed.map((ad) => ad.listed);
  const [listed, leads] = await Promise.all([findAll(adsOf(db), listedKeys), leadsByDay(db, { $in: keys })]);
  return viewed.flatMap((ad, index) => {
    const after = shareOf(tenant, figuresOf(ad.ad, ad, leads.get(ad._id), listed[index]?.details));
    return isDeepStrictEqual(after, ad.posted) ? [] : { key: ad._id, before: ad.posted, after };
  });
}

async function finish(db: Db, { _id, entry }: Ledger, changes: Change[]): Promise<void> {
  const differences = differencesOf(changes);
  const shares = new Map(changes.map(({ key, after }) => [key, after]));
  await Promise.all([
    revise(cellsOf(db), [...differences.keys()], (stored, key) => {
      if (stored && stored.entry >= entry) return undefined;
      const cell = { ...stored, ...differences.get(key)!, _id: key, entry };
      for (const sum of SUMS) cell[sum] = cell[sum].map((added, day) => added + (stored?.[sum][day] ?? 0));
      return cell;
    }),
    revise(viewedAdsOf(db), [...shares.keys()], (stored, key) =>
      stored && (stored.entry ?? 0) < entry
        ? patched(stored, { entry, posted: shares.get(key) ?? null })
        : undefined,
    ),
  ]);
  await ledgersOf(db).updateOne({ _id, entry }, { $unset: { open: 1 } });
}

/** By cell, for those that change. */
function differencesOf(changes: Change[]): Map<string, Sums> {
  const cells = new Map<string, Sums>();
  function add({ cohorts, from, to, views, leads }: Share, sign: number): void {
    for (const cohort of cohorts) {
      let cell: Sums | undefined;
      for (let day = from; day <= to; day++) {
        const place = day % CELL_DAYS;
        if (!cell || place === 0) {
          const key = cellKey(cohort, day);
          cells.set(key, (cell = cells.get(key) ?? { online: zeros(), views: zeros(), leads: zeros() }));
        }
        cell.online[place]! += sign;
        cell.views[place]! += sign * views[day - from]!;
        cell.leads[place]! += sign * leads[day - from]!;
      }
    }
  }
  for (const { before, after } of changes) {
    if (before) add(before, -1);
    if (after) add(after, 1);
  }
  return new Map([...cells].filter(([, cell]) => SUMS.some((sum) => cell[sum].some(Boolean))));
}
