import { claimFormat } from '../base/formats.ts';
import type { Gate } from '../base/http/caller.ts';
import type { FindTenant, Job, Platform } from '../base/job.ts';
import { createClustered } from '../base/mongo.ts';
import { readSettings, wholeNumber } from '../base/settings.ts';
import { bucketsOf } from './history/documents.ts';
import { historyRoutes } from './history/routes.ts';
import { historyStage } from './history/stage.ts';
import { locationsEntrance, locationsRoute } from './intake.ts';

const fleetSettings = {
  MILEPOST_SLOT_SECONDS: wholeNumber(1, 86_400).default(300),
  MILEPOST_WINDOW_SLOTS: wholeNumber(1, 100_000).default(1440),
};

export function createFleet(
  platform: Platform,
  { gate, findTenant }: { gate: Gate; findTenant: FindTenant },
): Job {
  const { db, env, producer } = platform;
  const settings = readSettings(fleetSettings, env);
  const window = { slotSeconds: settings.MILEPOST_SLOT_SECONDS, slots: settings.MILEPOST_WINDOW_SLOTS };

  return {
    name: 'fleet',
    routes: [locationsRoute(producer), ...historyRoutes(platform, window, gate, findTenant)],
    entrances: [locationsEntrance],
    stages: [historyStage(db, window, findTenant)],
    async prepare() {
      await claimFormat(db, 'fleet', 1, settings);
      await createClustered(db, bucketsOf(db).collectionName);
    },
  };
}
