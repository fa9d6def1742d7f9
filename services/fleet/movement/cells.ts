import type { Db, Filter } from 'mongodb';
import { type Box, EARTH_RADIUS, eastward, type Place, RADIAN } from '../trucks/area.ts';
import { type Tracker, trackersOf } from './documents.ts';

/**
 * Where a truck's newest fix lies. It is on the tracker, which each fix rewrites anyway, and coarse, so that
 * few fixes move it in the index. An earlier release's tracker has none, and may be anywhere.
 */
export interface Cell {
  row?: number;
  column?: number;
}

export const BY_CELL = { tenant: 1, row: 1, column: 1, _id: 1 } as const;

const CELL_DEGREES = 0.05;
/** No place in a cell is further from its centre. */
export const CELL_REACH = Math.ceil(CELL_DEGREES * RADIAN * EARTH_RADIUS * Math.SQRT1_2) + 1;

const NO_CELL = { row: null, column: null } as unknown as Filter<Tracker>;

const rowOf = (lat: number): number => Math.floor((lat + 90) / CELL_DEGREES);
const columnOf = (lon: number): number => Math.floor(eastward(-180, lon) / CELL_DEGREES);

export const cellOf = ({ lat, lon }: Place): Cell => ({ row: rowOf(lat), column: columnOf(lon) });

export const centreOf = (row: number, column: number): Place => ({
  lat: (row + 0.5) * CELL_DEGREES - 90,
  lon: (column + 0.5) * CELL_DEGREES - 180,
});

function columnsOf(west: number, east: number): { $gte: number; $lte?: number }[] {
  if (east - west >= 360 || eastward(west, east) > 360 - 2 * CELL_DEGREES) return [{ $gte: 0 }];
  const [$gte, $lte] = [columnOf(west), columnOf(east)];
  return $gte <= $lte ? [{ $gte, $lte }] : [{ $gte }, { $gte: 0, $lte }];
}

/** The trackers that may be in a box. */
export function mayBeIn(tenant: string, [west, south, east, north]: Box): Filter<Tracker>[] {
  const row = { $gte: rowOf(south), $lte: rowOf(north) };
  return [...columnsOf(west, east).map((column) => ({ tenant, row, column })), { tenant, ...NO_CELL }];
}

export const countWithoutCell = (db: Db, tenant: string, limit: number): Promise<number> =>
  trackersOf(db).countDocuments({ tenant, ...NO_CELL }, { limit, hint: BY_CELL });
