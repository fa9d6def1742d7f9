import type { JobPart } from '../../base/job.ts';
import type { Fleet } from '../fleet.ts';
import type { FindWatches } from '../watches.ts';
import { BY_CELL } from './cells.ts';
import { chunksOf, trackersOf } from './documents.ts';
import { movementRoutes } from './routes.ts';
import { movementStage } from './stage.ts';

export function createMovement(
  { platform: { db }, findTenant }: Fleet,
  findWatches: FindWatches,
  keepMs: number,
): JobPart {
  return {
    routes: movementRoutes(db, findTenant, findWatches),
    stages: [movementStage(db, findTenant, findWatches, keepMs)],
    async prepare() {
      await Promise.all([
        chunksOf(db).createIndex({ expiresAt: 1 }, { expireAfterSeconds: 0 }),
        trackersOf(db).createIndexes([{ key: { tenant: 1, heardAt: 1 } }, { key: BY_CELL }]),
      ]);
    },
  };
}
