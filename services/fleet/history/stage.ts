import type { Db } from 'mongodb';
import { defineStage, type LocationReport, type Stage } from '../../../sdk/index.ts';
import type { FindTenant } from '../../base/job.ts';
import { failUnknown, unknownTenants } from '../../base/known-tenants.ts';
import { POSITION_BATCHES } from '../position-batches.ts';
import type { WindowSettings } from './window.ts';
import { writeHistory } from './write.ts';

export const historyStage = (db: Db, window: WindowSettings, findTenant: FindTenant): Stage<LocationReport> =>
  defineStage({
    ...POSITION_BATCHES,
    name: 'history',
    order: 'none',
    handleBatch: (batch, { fail }) =>
      writeHistory(db, window, batch, async (trucks) => {
        const unknown = await unknownTenants(
          trucks.map(({ tenant }) => tenant),
          findTenant,
        );
        failUnknown(batch, unknown, fail);
        return trucks.filter(({ tenant }) => !unknown.has(tenant));
      }),
  });
