import type { Caller, Gate } from '../base/http/caller.ts';
import type { Address, FindTenant, Platform } from '../base/job.ts';
import type { WindowSettings } from './history/window.ts';

/** What each part of the fleet job gets. */
export interface Fleet {
  platform: Platform;
  window: WindowSettings;
  gate: Gate;
  findTenant: FindTenant;
  createKey: (grant: Omit<Caller, 'id'>) => Promise<{ id: string; key: string }>;
  address: Address;
}
