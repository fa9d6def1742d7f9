import type { Point } from '../../../schemas/locations.ts';
import { findAll } from '../../base/find-by-id.ts';
import { startingWith } from '../../base/mongo.ts';
import type { Fleet } from '../fleet.ts';
import { marksOf, truckKey } from '../history/documents.ts';
import { lastPoints } from '../history/last-points.ts';
import { labelsOf, type TruckLabel } from './labels.ts';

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

const CHUNK = 1000;

/** Without case and accents. */
const plain = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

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
  const matches = ({ id, name = '', tags }: TruckLabel & { id: string }): boolean =>
    (!tag || !!tags?.includes(tag)) &&
    (!search || words.every((word) => plain(`${id} ${name}`).includes(word)));

  for (let $gt = prefix + after, limit = Math.min(expected, CHUNK); ; limit = CHUNK) {
    const _id = only === undefined ? { $gt, $lt } : prefix + only;
    const marks = await marksOf(db)
      .find({ _id }, { sort: { _id: 1 }, limit, batchSize: limit })
      .toArray();
    const labels = await findAll(
      labelsOf(db),
      marks.map(({ _id }) => _id),
    );
    const trucks = marks
      .map(({ _id, bucket }, index) => {
        const { name, tags } = labels[index] ?? {};
        return { id: _id.slice(prefix.length), name, tags, bucket };
      })
      .filter(matches);
    const lasts = await lastPoints(db, window, tenant, trucks, at);
    yield trucks.flatMap(({ id, name, tags }) => {
      const last = lasts.get(id);
      return last ? { id, name, tags, last } : [];
    });
    if (marks.length < limit || only !== undefined) return;
    $gt = marks.at(-1)!._id;
  }
}

export async function readTrucks(fleet: Fleet, tenant: string, scan: Scan): Promise<Truck[]> {
  const trucks: Truck[] = [];
  for await (const chunk of scanTrucks(fleet, tenant, scan)) trucks.push(...chunk);
  return trucks;
}
