import type { Db } from 'mongodb';
import { z } from 'zod';
import { findAll } from '../../base/find-by-id.ts';
import { HttpError } from '../../base/http/problem.ts';
import { type JobPart, jobOf } from '../../base/job.ts';
import { definitionPart, stamp } from '../definitions.ts';
import type { Fleet } from '../fleet.ts';
import { geofencesOf } from '../geofences/index.ts';
import type { FindWatches } from '../watches.ts';
import { eventsOf, eventsRoute } from './events.ts';
import { createOfflineWatch, startWatching } from './offline.ts';
import { type RuleFields, ruleFields, rulesOf } from './rules.ts';
import { smsDaysOf } from './sms-cap.ts';
import { alertStage } from './stage.ts';

async function checkGeofences(db: Db, tenant: string, rule: RuleFields): Promise<void> {
  if (rule.type !== 'geofence' || !rule.geofences) return;
  const stored = await findAll(geofencesOf(db), rule.geofences, { tenant: 1 });
  const unknown = rule.geofences.find((_id, index) => stored[index]?.tenant !== tenant);
  if (unknown) throw new HttpError(422, `geofences: there is none with the id ${JSON.stringify(unknown)}`);
}

export function createAlerts(fleet: Fleet, findWatches: FindWatches, keepMs: number): JobPart {
  const { db } = fleet.platform;
  const expiring = { key: { expiresAt: 1 }, expireAfterSeconds: 0 };
  return jobOf('alerts', [
    definitionPart(db, {
      collection: rulesOf(db),
      noun: 'alert rule',
      path: '/v1/alert-rules',
      idPrefix: 'rule',
      most: 100,
      body: ruleFields,
      answer: z.union(ruleFields.options.map(({ shape }) => z.object({ ...stamp, ...shape }))),
      check: (tenant, rule) => checkGeofences(db, tenant, rule),
      beforeReplace: (tenant, id, rule) => startWatching(db, tenant, id, rule),
    }),
    createOfflineWatch(fleet.platform),
    {
      routes: [eventsRoute(db)],
      stages: [alertStage(fleet, findWatches, keepMs)],
      async prepare() {
        await smsDaysOf(db).createIndexes([expiring]);
        await eventsOf(db).createIndexes([
          { key: { tenant: 1, alerted: 1, at: -1, _id: -1 } },
          { key: { tenant: 1, truck: 1, alerted: 1, at: -1, _id: -1 } },
          expiring,
        ]);
      },
    },
  ]);
}
