import type { JobPart } from '../../base/job.ts';
import { createClustered } from '../../base/mongo.ts';
import type { Fleet } from '../fleet.ts';
import { bucketsOf } from './documents.ts';
import { historyRoutes } from './routes.ts';
import { historyStage } from './stage.ts';

export function createHistory({ platform, window, gate, findTenant }: Fleet): JobPart {
  const { db } = platform;
  return {
    routes: historyRoutes(platform, window, gate, findTenant),
    stages: [historyStage(db, window, findTenant)],
    prepare: () => createClustered(db, bucketsOf(db).collectionName),
  };
}
