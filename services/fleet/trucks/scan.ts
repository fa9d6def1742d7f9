import type { Collection, Db, Filter } from 'mongodb';
import type { Point } from '../../../schemas/locations.ts';
import { findAll } from '../../base/find-by-id.ts';
import { startingWith } from '../../base/mongo.ts';
import type { Fleet } from '../fleet.ts';
import { marksOf, truckKey } from '../history/documents.ts';
import { lastPoints } from '../history/last-points.ts';
import { BY_TAG, labelsOf, type TruckLabel } from './labels.ts';

export interface Truck extends TruckLabel {
  id: string;
  last: Point;
}

export interface Scan {
  only?: string;
  /** The id after which to start. */
  after?: string;
  tag?: string;
  search?: string;
  at?: number;
  /** How many trucks the caller is likely to take. */
  expected?: number;
}

const CHUNK = 2000;

/** Without case and accents. */
const plain = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** A truck that has a label, or a mark, or both. */
interface Known extends TruckLabel {
  _id: string;
  bucket?: number;
}

/** Walks along the labels for a tag, and else along the marks, and joins the other of the two. */
async function readKnown(db: Db, filter: Filter<Known>, limit: number): Promise<Known[]> {
  const [labels, marks] = [labelsOf(db), marksOf(db)] as unknown as [Collection<Known>, Collection<Known>];
  const [walked, joined, hint] = filter.tags ? [labels, marks, BY_TAG] : [marks, labels];
  const rows = await walked.find(filter, { sort: { _id: 1 }, limit, batchSize: limit, hint }).toArray();
  const others = await findAll(
    joined,
    rows.map(({ _id }) => _id),
  );
  return rows.map((row, index) => Object.assign(row, others[index]));
}

/**
 * A tenant's trucks with their positions, in the order of their ids. No index holds the positions, since it
 * would double the writes of every live fix.
 */
export async function* scanTrucks(
  { platform: { db }, window }: Fleet,
  tenant: string,
  { only, after = '', tag, search, at, expected = CHUNK }: Scan,
): AsyncGenerator<Truck[]> {
  const { $gte: prefix, $lt } = startingWith(truckKey(tenant, ''));
  const words = plain(search ?? '').split(/\s+/);
  const matches = ({ id, name = '' }: TruckLabel & { id: string }): boolean => {
    const text = plain(`${id} ${name}`);
    return words.every((word) => text.includes(word));
  };

  for (let $gt = prefix + after, limit = Math.min(expected, CHUNK); ; limit = Math.min(4 * limit, CHUNK)) {
    const _id = only === undefined ? { $gt, $lt } : prefix + only;
    const known = await readKnown(db, tag ? { tenant, tags: tag, _id } : { _id }, limit);
    const trucks = known
      .flatMap(({ _id, name, tags, bucket }) =>
        bucket === undefined ? [] : { id: _id.slice(prefix.length), name, tags, bucket },
      )
      .filter((truck) => !search || matches(truck));
    const lasts = await lastPoints(db, window, tenant, trucks, at);
    yield trucks.flatMap(({ id, name, tags }) => {
      const last = lasts.get(id);
      return last ? { id, name, tags, last } : [];
    });
    if (known.length < limit || only !== undefined) return;
    $gt = known.at(-1)!._id;
  }
}

export async function readTrucks(fleet: Fleet, tenant: string, scan: Scan): Promise<Truck[]> {
  const trucks: Truck[] = [];
  for await (const chunk of scanTrucks(fleet, tenant, scan)) trucks.push(...chunk);
  return trucks;
}
