import type { Db } from 'mongodb';
import { idsOf, startingWith } from '../../base/mongo.ts';
import type { Fleet } from '../fleet.ts';
import { marksOf, truckKey } from '../history/documents.ts';
import { BY_CELL, CELL_REACH, centreOf, mayBeIn } from '../movement/cells.ts';
import { trackersOf } from '../movement/documents.ts';
import { type Box, boxAround, EARTH_RADIUS, isInBox, metresBetween, type Place } from './area.ts';
import type { TrustsCells } from './cell-trust.ts';
import { BY_TAG, labelsOf } from './labels.ts';
import {
  type Candidates,
  type Choice,
  CHUNK,
  type Scan,
  scanTrucks,
  type Truck,
  trucksAmong,
} from './scan.ts';

export interface Finder {
  fleet: Fleet;
  tenant: string;
  trustsCells: TrustsCells;
}

/** A ring around a place, in metres. */
export interface Ring {
  near: Place;
  from: number;
  to: number;
}

/** Some more trucks. With them, all that are nearer than `reached` have been given. */
interface Stretch {
  trucks: Truck[];
  reached: number;
}

/** How far away a truck can be, by its cell. */
interface Guess {
  _id: string;
  least: number;
  most: number;
}

// So few are read as quickly as they are looked up.
const FEW_TRUCKS = 50;
// While one truck in so many is in a box, the order of the ids fills a page sooner than the cells do.
const SPARSE = 10;

/** Cells are of the present, and a search has its own candidates. */
const suitsCells = ({ at, search }: Choice): boolean => at === undefined && !search;

/** The trucks in a box, in the order of their ids. */
export async function* scanBox(
  { fleet, tenant, trustsCells }: Finder,
  box: Box,
  scan: Scan,
): AsyncGenerator<Truck[]> {
  const inside = (trucks: Truck[]): Truck[] => trucks.filter(({ last }) => isInBox(last, box));
  const candidates: Candidates = (_id, limit) => {
    const $or = mayBeIn(tenant, box).map((cells) => ({ ...cells, _id }));
    return idsOf(trackersOf(fleet.platform.db), { $or }, limit, BY_CELL);
  };

  let [seen, found] = [0, 0];
  for await (const chunk of scanTrucks(fleet, tenant, { ...scan, expected: FEW_TRUCKS + 1 })) {
    const trucks = inside(chunk);
    yield trucks;
    [seen, found] = [seen + chunk.length, found + trucks.length];
    const isSparse = chunk.length > 0 && seen > Math.max(FEW_TRUCKS, SPARSE * found);
    if (!isSparse || !suitsCells(scan) || !(await trustsCells(tenant))) continue;
    for await (const rest of scanTrucks(fleet, tenant, { ...scan, after: chunk.at(-1)!.id, candidates }))
      yield inside(rest);
    return;
  }
}

async function areFew(db: Db, tenant: string, { tag }: Choice): Promise<boolean> {
  const limit = FEW_TRUCKS + 1;
  const count = tag
    ? labelsOf(db).countDocuments({ tenant, tags: tag }, { limit, hint: BY_TAG })
    : marksOf(db).countDocuments({ _id: startingWith(truckKey(tenant, '')) }, { limit });
  return (await count) < limit;
}

/** The trucks that may be within some metres of a place. */
async function around(db: Db, tenant: string, near: Place, metres: number): Promise<Guess[]> {
  const options = { hint: BY_CELL, projection: { row: 1, column: 1 }, batchSize: 100_000 };
  const parts = mayBeIn(tenant, boxAround(near, metres)).map((cells) =>
    trackersOf(db).find(cells, options).toArray(),
  );
  return (await Promise.all(parts)).flat().map(({ _id, row, column }) => {
    if (typeof row !== 'number') return { _id, least: 0, most: Infinity };
    const distance = metresBetween(near, centreOf(row, column!));
    return { _id, least: distance - CELL_REACH, most: distance + CELL_REACH };
  });
}

/** The trucks in a ring, and some others, going outward. */
export async function* scanOutward(
  { fleet, tenant, trustsCells }: Finder,
  { near, from, to }: Ring,
  { expected = CHUNK, ...choice }: Choice & Pick<Scan, 'expected'>,
): AsyncGenerator<Stretch> {
  const { db } = fleet.platform;
  if (!suitsCells(choice) || (await areFew(db, tenant, choice)) || !(await trustsCells(tenant))) {
    for await (const trucks of scanTrucks(fleet, tenant, choice)) yield { trucks, reached: 0 };
    return;
  }

  const given = new Set<string>();
  const end = Math.min(to, Math.PI * EARTH_RADIUS);
  for (let metres = -1, width = 2 * CELL_REACH; metres < end; width *= 2) {
    metres = Math.min(from + width, end);
    const open = (await around(db, tenant, near, metres))
      .filter(({ _id, least, most }) => least <= metres && most >= from && !given.has(_id))
      .sort((one, other) => one.least - other.least);
    // A look at the cells is much quicker than one at the trucks.
    if (open.length < expected && metres < end) continue;
    for (let size = expected; open.length > 0; size *= 2) {
      const keys = open.splice(0, Math.min(size, CHUNK)).map(({ _id }) => _id);
      for (const key of keys) given.add(key);
      yield { trucks: await trucksAmong(fleet, tenant, choice, keys), reached: open[0]?.least ?? metres };
    }
  }
}
