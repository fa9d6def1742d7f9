import { claimFormat } from '../base/formats.ts';
import { type Job, jobOf, type Platform } from '../base/job.ts';
import { readSettings, wholeNumber } from '../base/settings.ts';
import { createBackendSync } from './backend/index.ts';
import type { Fleet } from './fleet.ts';
import { createHistory } from './history/index.ts';
import { locationsEntrance, locationsRoute } from './intake.ts';
import { createLive } from './live/index.ts';
import { createPhones } from './phones/index.ts';
import { createTrucks } from './trucks/index.ts';

const fleetSettings = {
  MILEPOST_SLOT_SECONDS: wholeNumber(1, 86_400).default(300),
  MILEPOST_WINDOW_SLOTS: wholeNumber(1, 100_000).default(1440),
};

export function createFleet(platform: Platform, others: Omit<Fleet, 'platform' | 'window'>): Job {
  const settings = readSettings(fleetSettings, platform.env);
  const window = { slotSeconds: settings.MILEPOST_SLOT_SECONDS, slots: settings.MILEPOST_WINDOW_SLOTS };
  const fleet: Fleet = { ...others, platform, window };

  return jobOf('fleet', [
    { prepare: () => claimFormat(platform.db, 'fleet', 1, settings) },
    { routes: [locationsRoute(platform.producer)], entrances: [locationsEntrance] },
    createHistory(fleet),
    createTrucks(fleet),
    createLive(fleet),
    createBackendSync(fleet),
    createPhones(fleet),
  ]);
}
