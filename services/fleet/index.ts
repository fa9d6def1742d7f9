import { claimFormat } from '../base/formats.ts';
import { type Job, jobOf, type Platform } from '../base/job.ts';
import { readSettings, wholeNumber } from '../base/settings.ts';
import { createAlerts } from './alerts/index.ts';
import { createBackendSync } from './backend/index.ts';
import { fleetEraser } from './erase.ts';
import type { Fleet } from './fleet.ts';
import { createGeofences } from './geofences/index.ts';
import { createHistory } from './history/index.ts';
import { DAY_MS } from './history/window.ts';
import { importRoute } from './import/route.ts';
import { locationsEntrance, locationsRoute } from './intake.ts';
import { createLive } from './live/index.ts';
import { createMovement } from './movement/index.ts';
import { createPhones } from './phones/index.ts';
import { createTrucks } from './trucks/index.ts';
import { watchFinder } from './watches.ts';

const fleetSettings = {
  MILEPOST_SLOT_SECONDS: wholeNumber(1, 86_400).default(300),
  MILEPOST_WINDOW_SLOTS: wholeNumber(1, 100_000).default(1440),
};

// Longer than the topics keep their events, or a reset would take them for new.
const keepSettings = { MILEPOST_MOVEMENT_DAYS: wholeNumber(35, 36_500).default(400) };

export function createFleet(platform: Platform, others: Omit<Fleet, 'platform' | 'window'>): Job {
  const settings = readSettings(fleetSettings, platform.env);
  const window = { slotSeconds: settings.MILEPOST_SLOT_SECONDS, slots: settings.MILEPOST_WINDOW_SLOTS };
  const fleet: Fleet = { ...others, platform, window };
  const keepMs = readSettings(keepSettings, platform.env).MILEPOST_MOVEMENT_DAYS * DAY_MS;
  const findWatches = watchFinder(platform.db);

  return jobOf('fleet', [
    { prepare: () => claimFormat(platform.db, 'fleet', 1, settings) },
    { routes: [locationsRoute(platform.producer)], entrances: [locationsEntrance] },
    { routes: [importRoute(fleet)] },
    createHistory(fleet),
    createTrucks(fleet),
    createLive(fleet),
    createBackendSync(fleet),
    createPhones(fleet),
    createGeofences(platform.db),
    createMovement(fleet, findWatches, keepMs),
    createAlerts(fleet, findWatches, keepMs),
    fleetEraser(platform.db),
  ]);
}
