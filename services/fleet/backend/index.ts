import type { JobPart } from '../../base/job.ts';
import { createCompressed } from '../../base/mongo.ts';
import type { Fleet } from '../fleet.ts';
import { backendsOf } from './backends.ts';
import { backlogTask, BY_WAIT } from './backlog.ts';
import { copiesOf } from './copies.ts';
import { backendRoutes } from './routes.ts';
import { backendStage } from './stage.ts';
import { syncTask } from './task.ts';

export { eraseBackendData } from './erase.ts';

export function createBackendSync(fleet: Fleet): JobPart {
  const { db } = fleet.platform;
  const task = syncTask(fleet);
  return {
    routes: backendRoutes(fleet.platform),
    stages: [backendStage(db, fleet.window)],
    tasks: [task, backlogTask(db)],
    async prepare() {
      // Not clustered: there, a look-up of several ids scans all that lies between them.
      await createCompressed(db, copiesOf(db).collectionName);
      await Promise.all([
        copiesOf(db).createIndex(BY_WAIT, { partialFilterExpression: { since: { $exists: true } } }),
        backendsOf(db).createIndexes([{ key: { dueAt: 1 } }, { key: { active: 1, _id: 1 } }]),
      ]);
    },
    close: task.ended,
  };
}
