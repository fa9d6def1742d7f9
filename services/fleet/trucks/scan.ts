import type { Collection, Db, Filter } from 'mongodb';
import type { Point } from '../../../schemas/locations.ts';
import { findAll } from '../../base/find-by-id.ts';
import { startingWith } from '../../base/mongo.ts';
import type { Fleet } from '../fleet.ts';
import { marksOf, truckKey } from '../history/documents.ts';
import { lastPoints } from '../history/last-points.ts';
import { BY_TAG, labelsOf, type TruckLabel } from './labels.ts';
import { matcherOf, searchCandidates } from './search.ts';

export interface Truck extends TruckLabel {
  id: string;
  last: Point;
}

export interface Choice {
  tag?: string;
  search?: string;
  at?: number;
}

type KeyRange = { $gt: string; $lt: string };

/** In order, the first keys in a range of the trucks that are worth a look. */
export type Candidates = (range: KeyRange, limit: number) => Promise<string[]>;

export interface Scan extends Choice {
  /** The id after which to start. */
  after?: string;
  /** How many trucks the caller is likely to take. */
  expected?: number;
  candidates?: Candidates;
}

export const CHUNK = 2000;

/** A truck that has a label, or a mark, or both. */
interface Known extends TruckLabel {
  _id: string;
  bucket?: number;
}

/** Walks along the labels for a tag, and else along the marks, and joins the other of the two. */
async function readKnown(
  db: Db,
  tenant: string,
  { tag }: Choice,
  _id: KeyRange | { $in: string[] },
  limit: number,
): Promise<Known[]> {
  const [labels, marks] = [labelsOf(db), marksOf(db)] as unknown as [Collection<Known>, Collection<Known>];
  const [walked, joined, hint] = tag ? [labels, marks, BY_TAG] : [marks, labels];
  const filter = (tag ? { tenant, tags: tag, _id } : { _id }) as Filter<Known>;
  const projection = { name: 1, tags: 1, bucket: 1 };
  const rows = await walked
    .find(filter, { sort: { _id: 1 }, limit, batchSize: limit, hint, projection })
    .toArray();
  const others = await findAll(
    joined,
    rows.map(({ _id }) => _id),
    projection,
  );
  return rows.map((row, index) => Object.assign(row, others[index]));
}

async function withPositions(
  { platform: { db }, window }: Fleet,
  tenant: string,
  { search, at }: Choice,
  known: Known[],
): Promise<Truck[]> {
  const start = truckKey(tenant, '').length;
  const reported = known.flatMap(({ _id, name, tags, bucket }) =>
    bucket === undefined ? [] : { id: _id.slice(start), name, tags, bucket },
  );
  const trucks = search ? reported.filter(matcherOf(search)) : reported;
  const lasts = await lastPoints(db, window, tenant, trucks, at);
  return trucks.flatMap(({ id, name, tags }) => {
    const last = lasts.get(id);
    return last ? { id, name, tags, last } : [];
  });
}

/** Of the trucks with these keys, those that fit a choice, in the order of their ids. */
export async function trucksAmong(
  fleet: Fleet,
  tenant: string,
  choice: Choice,
  keys: string[],
): Promise<Truck[]> {
  if (keys.length === 0) return [];
  const known = await readKnown(fleet.platform.db, tenant, choice, { $in: keys }, keys.length);
  return withPositions(fleet, tenant, choice, known);
}

/** A tenant's trucks with their positions, in the order of their ids. */
export async function* scanTrucks(fleet: Fleet, tenant: string, scan: Scan): AsyncGenerator<Truck[]> {
  const { db } = fleet.platform;
  const { after = '', tag, search, expected = CHUNK } = scan;
  const candidates = scan.candidates ?? (search ? searchCandidates(db, tenant, search, tag) : undefined);
  const { $gte: prefix, $lt } = startingWith(truckKey(tenant, ''));

  for (let $gt = prefix + after, limit = Math.min(expected, CHUNK); ; limit = Math.min(4 * limit, CHUNK)) {
    let keys = await candidates?.({ $gt, $lt }, limit);
    if (keys) yield await trucksAmong(fleet, tenant, scan, keys);
    else {
      const known = await readKnown(db, tenant, scan, { $gt, $lt }, limit);
      yield await withPositions(fleet, tenant, scan, known);
      keys = known.map(({ _id }) => _id);
    }
    if (keys.length < limit) return;
    $gt = keys.at(-1)!;
  }
}
