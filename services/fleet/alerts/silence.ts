import type { Db } from 'mongodb';
import { findAll } from '../../base/find-by-id.ts';
import { piecesOf } from '../../base/pieces.ts';
import { truckKey } from '../history/documents.ts';
import { type Tracker, trackersOf } from '../movement/documents.ts';
import { HEARTBEAT } from '../phones/app.ts';
import { refusalsOf } from '../phones/refusals.ts';

export type SilentTruck = Tracker & { heardAt: number };

const TRUCKS_AT_ONCE = 1000;

/** The trucks whose last sign of life, a position or a phone's heartbeat, came after `from` and up to `to`. */
export async function* lastHeardIn(
  db: Db,
  tenant: string,
  from: number,
  to: number,
): AsyncGenerator<SilentTruck[]> {
  const heartbeats = { tenant, reason: HEARTBEAT };
  const options = { projection: { truck: 1 }, batchSize: TRUCKS_AT_ONCE };
  const heard = await Promise.all([
    trackersOf(db)
      .find({ tenant, heardAt: { $gt: from, $lte: to } }, options)
      .toArray(),
    refusalsOf(db)
      .find({ ...heartbeats, lastAt: { $gt: new Date(from), $lte: new Date(to) } }, options)
      .toArray(),
  ]);

  for (const trucks of piecesOf([...new Set(heard.flat().map(({ truck }) => truck))], TRUCKS_AT_ONCE)) {
    const [trackers, beats] = await Promise.all([
      findAll(
        trackersOf(db),
        trucks.map((truck) => truckKey(tenant, truck)),
      ),
      refusalsOf(db)
        .find({ ...heartbeats, truck: { $in: trucks } })
        .toArray(),
    ]);
    const beatAt = new Map(beats.map(({ truck, lastAt }) => [truck, lastAt.getTime()]));
    yield trackers
      .filter((tracker) => tracker !== undefined)
      .map((each) => ({ ...each, heardAt: Math.max(each.heardAt ?? 0, beatAt.get(each.truck) ?? 0) }))
      .filter(({ heardAt }) => heardAt > from && heardAt <= to);
  }
}
