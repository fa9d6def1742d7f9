import { describeError, pause } from '../../../sdk/index.ts';
import type { Task } from '../../base/tasks.ts';
import type { Fleet } from '../fleet.ts';
import { backendsOf, GROUP } from './backends.ts';
import { runSync } from './run.ts';

const REST_AFTER_ERROR_MS = 5000;

/** Starts the runs that are due and waits for none, so that no backend holds up another. */
export function syncTask(fleet: Fleet): Task & { ended: () => Promise<unknown> } {
  const { db, log } = fleet.platform;
  const running = new Map<string, Promise<unknown>>();

  async function attempt(tenant: string, lease: AbortSignal): Promise<void> {
    // A signal of its own, since any number of runs listen at once.
    const signal = AbortSignal.any([lease]);
    try {
      await runSync(fleet, tenant, signal);
    } catch (error) {
      if (!signal.aborted)
        log.warn({ tenant, error: describeError(error) }, 'backend sync failed; trying again');
      await pause(REST_AFTER_ERROR_MS, signal);
    }
  }

  async function run(signal: AbortSignal): Promise<void> {
    const now = new Date();
    const over = { $not: { $gt: now } };
    // A run that ends during the query may be in its answer, though it is no longer due.
    const busy = new Set(running.keys());
    const due = await backendsOf(db).distinct('_id', {
      dueAt: { $lte: now },
      notBefore: over,
      'open.until': over,
    });
    for (const tenant of due.filter((each) => !busy.has(each))) {
      running.set(
        tenant,
        attempt(tenant, signal).finally(() => running.delete(tenant)),
      );
    }
  }

  return { name: GROUP, groups: [GROUP], everyMs: 500, run, ended: () => Promise.all(running.values()) };
}
