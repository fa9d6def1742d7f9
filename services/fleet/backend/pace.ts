import { retryDelay } from '../../../sdk/index.ts';
import type { Backend } from './backends.ts';

const LONGEST_REST_MS = 300_000;
const LONGEST_RETRY_AFTER_MS = 86_400_000;
const SHRUNK_FOR_MS = 3_600_000;
const SHORTEST_OUTAGE_MS = 5000;

const longestRest = ({ intervalSeconds }: Backend): number =>
  Math.min(LONGEST_REST_MS, intervalSeconds * 1000);

export const sizeLimit = ({ batchSize, shrunk }: Backend, now: number): number =>
  shrunk && Number(shrunk.until) > now ? Math.min(batchSize, shrunk.size) : batchSize;

/** It does not last, or one wrong setting of a proxy would leave the batches small for good. */
export const shrink = (refused: number, now: number): Backend['shrunk'] => ({
  size: Math.ceil(refused / 2),
  until: new Date(now + SHRUNK_FOR_MS),
});

export const retryAt = (backend: Backend, failures: number, now: number): Date =>
  new Date(now + Math.min(longestRest(backend), retryDelay(failures, 1000)));

export const askedToWaitUntil = (retryAfterMs: number, now: number): Date =>
  new Date(now + Math.min(LONGEST_RETRY_AFTER_MS, retryAfterMs));

export const nextAttempt = ({ dueAt, notBefore }: Backend): Date =>
  notBefore && notBefore > dueAt ? notBefore : dueAt;

/** A failure is worth an email once it costs the backend an interval, or five minutes. */
export const isOutage = (backend: Backend, since: Date): boolean =>
  Number(nextAttempt(backend)) - Number(since) >= Math.max(SHORTEST_OUTAGE_MS, longestRest(backend));
