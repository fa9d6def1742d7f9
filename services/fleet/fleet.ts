import type { Gate } from '../base/http/caller.ts';
import type { FindTenant, Platform } from '../base/job.ts';
import type { WindowSettings } from './history/window.ts';

/** What each part of the fleet job gets. */
export interface Fleet {
  platform: Platform;
  window: WindowSettings;
  gate: Gate;
  findTenant: FindTenant;
}
