import type { Db } from 'mongodb';
import { defineStage, type LocationReport, type Stage } from '../../../sdk/index.ts';
import type { WindowSettings } from '../history/window.ts';
import { POSITION_BATCHES } from '../position-batches.ts';
import { backendsOf, GROUP, LIST_TRUSTED_MS } from './backends.ts';
import { recordReports } from './record.ts';

/** It only records what is pending. Requests are the task's, so no backend can hold up the group. */
export function backendStage(db: Db, window: WindowSettings): Stage<LocationReport> {
  let list = { tenants: new Set<string>(), askedAt: -Infinity };

  // Not a Lookup, which may answer from any age: a new backend's load relies on this limit.
  async function tenantsWithBackend(): Promise<Set<string>> {
    const askedAt = performance.now();
    if (askedAt - list.askedAt >= LIST_TRUSTED_MS)
      list = { tenants: new Set(await backendsOf(db).distinct('_id', { active: true })), askedAt };
    return list.tenants;
  }

  return defineStage({
    ...POSITION_BATCHES,
    name: GROUP,
    lingerMs: 200,
    order: 'none',
    // Two batches would move the same windows, and count twice what leaves them.
    concurrency: 1,
    async handleBatch(batch) {
      const tenants = await tenantsWithBackend();
      if (tenants.size === 0) return;
      const reports = batch.filter(({ event }) => tenants.has(event.tenant));
      await recordReports(db, window, reports);
    },
  });
}
