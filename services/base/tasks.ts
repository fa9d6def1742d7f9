import type { Db } from 'mongodb';
import type { Logger } from 'pino';
import { describeError, rest } from '../../sdk/index.ts';
import { LEASE_MS, leasesOn } from './leases.ts';

/** Work that one process does at a time, again and again. */
export interface Task {
  name: string;
  /** It runs in the processes that run any of these groups. */
  groups: string[];
  /** The rest between runs. */
  everyMs: number;
  /** The signal aborts before another process can take over, and at shutdown. */
  run(signal: AbortSignal): Promise<unknown>;
}

const RENEW_EVERY_MS = 2500;
// The holder lets go this long before the lease ends, so that two never work at once.
const MARGIN_MS = 2000;

interface Holding {
  task: Task;
  held?: AbortController;
  expiry?: NodeJS.Timeout;
  working: Promise<void>;
}

async function work(task: Task, log: Logger, held: AbortSignal): Promise<void> {
  for (let failing = false; !held.aborted; await rest(task.everyMs, held)) {
    try {
      await task.run(held);
      failing = false;
    } catch (error) {
      if (!failing && !held.aborted)
        log.warn({ task: task.name, error: describeError(error) }, 'failed; trying again');
      failing = true;
    }
  }
}

/** Runs each task whenever this process holds its lease in MongoDB. Resolves after `stop` aborts. */
export async function runTasks(tasks: Task[], db: Db, log: Logger, stop: AbortSignal): Promise<void> {
  if (tasks.length === 0) return;
  const leases = leasesOn(
    db,
    tasks.map(({ name }) => name),
  );
  const holdings = tasks.map((task): Holding => ({ task, working: Promise.resolve() }));
  stop.addEventListener('abort', () => holdings.forEach(({ held }) => held?.abort()));

  function hold(own: Holding, until: number): void {
    if (!own.held || own.held.signal.aborted) {
      const { signal } = (own.held = new AbortController());
      own.working = own.working.then(() => work(own.task, log, signal));
    }
    clearTimeout(own.expiry);
    own.expiry = setTimeout(() => own.held?.abort(), until - Date.now());
  }

  for (; !stop.aborted; await rest(RENEW_EVERY_MS, stop)) {
    const until = Date.now() + LEASE_MS - MARGIN_MS;
    const claimed = await leases.claim().catch((): string[] => []);
    for (const own of holdings) if (claimed.includes(own.task.name) && !stop.aborted) hold(own, until);
  }
  await Promise.all(
    holdings.map(async ({ task, expiry, working }) => {
      clearTimeout(expiry);
      await working;
      await leases.release(task.name).catch(() => {});
    }),
  );
}
