import { randomUUID } from 'node:crypto';
import type { Db } from 'mongodb';
import type { Logger } from 'pino';
import { describeError, pause } from '../../sdk/index.ts';
import { isDuplicate } from './mongo.ts';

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

const LEASE_MS = 10_000;
const RENEW_EVERY_MS = 2500;
// The holder lets go this long before the lease ends, so that two never work at once.
const MARGIN_MS = 2000;

/** Runs a task whenever this process holds its lease in MongoDB. Resolves after `stop` aborts. */
export async function runTask(task: Task, db: Db, log: Logger, stop: AbortSignal): Promise<void> {
  const leases = db.collection<{ _id: string; owner: string; until: Date }>('leases');
  const owner = randomUUID();
  const _id = task.name;

  // By MongoDB's clock, so that the machines' own need not agree.
  async function claim(): Promise<boolean> {
    const free = { $or: [{ $eq: ['$owner', owner] }, { $lt: ['$until', '$$NOW'] }] };
    const ifFree = (value: unknown, otherwise: string): object => ({ $cond: [free, value, otherwise] });
    const update = [
      { $set: { owner: ifFree(owner, '$owner'), until: ifFree({ $add: ['$$NOW', LEASE_MS] }, '$until') } },
    ];
    const lease = await leases
      .findOneAndUpdate({ _id }, update, { upsert: true, returnDocument: 'after' })
      .catch((error: unknown) => {
        if (!isDuplicate(error)) throw error;
      });
    return lease?.owner === owner;
  }

  async function work(held: AbortSignal): Promise<void> {
    for (let failing = false; !held.aborted; await pause(task.everyMs, held)) {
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

  let held: AbortController | undefined;
  let expiry: NodeJS.Timeout | undefined;
  let working = Promise.resolve();
  stop.addEventListener('abort', () => held?.abort());

  for (; !stop.aborted; await pause(RENEW_EVERY_MS, stop)) {
    const askedAt = Date.now();
    if (!(await claim().catch(() => false)) || stop.aborted) continue;
    if (!held || held.signal.aborted) {
      const { signal } = (held = new AbortController());
      working = working.then(() => work(signal));
    }
    clearTimeout(expiry);
    expiry = setTimeout(() => held?.abort(), askedAt + LEASE_MS - MARGIN_MS - Date.now());
  }
  clearTimeout(expiry);
  await working;
  await leases.deleteOne({ _id, owner }).catch(() => {});
}
