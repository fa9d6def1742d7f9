import { z } from 'zod';
import { isoTime } from '../../base/http/shapes.ts';
import type { Platform } from '../../base/job.ts';
import type { Backend } from './backends.ts';
import { measureBacklog } from './backlog.ts';
import { nextAttempt, sizeLimit } from './pace.ts';

export const statusShape = z.object({
  url: z.string(),
  headers: z.array(z.string()).describe('Only their names.'),
  intervalSeconds: z.int(),
  batchSize: z.int(),
  timeoutSeconds: z.int(),
  state: z.enum(['loading', 'syncing', 'idle', 'failing']),
  backlog: z
    .int()
    .describe('Slots that the backend has not confirmed. A large backlog is counted at intervals.'),
  ageSeconds: z.int().describe('How long the oldest of them has waited.'),
  sent: z.int().describe('Slots that the backend has confirmed.'),
  dropped: z.int().describe('Slots that left their window unsent.'),
  batchLimit: z.int().describe('The batch size in use, which is less after a 413.'),
  nextSyncAt: isoTime,
  lastConfirmedAt: isoTime.nullable(),
  failingSince: isoTime.nullable(),
  lastError: z.object({ at: isoTime, status: z.int().optional(), message: z.string() }).nullable(),
});
export type BackendStatus = z.infer<typeof statusShape>;

function stateOf({ load, failing, dueAt }: Backend, now: number): BackendStatus['state'] {
  if (load) return 'loading';
  if (failing) return 'failing';
  return Number(dueAt) <= now ? 'syncing' : 'idle';
}

export async function statusOf({ db, secrets }: Platform, backend: Backend): Promise<BackendStatus> {
  const { url, intervalSeconds, batchSize, timeoutSeconds, sent = 0, dropped = 0, lastError } = backend;
  const { slots, since } = await measureBacklog(db, backend);
  const now = Date.now();
  return {
    url,
    headers: Object.keys(secrets.open<object>(backend.headers)),
    intervalSeconds,
    batchSize,
    timeoutSeconds,
    state: stateOf(backend, now),
    backlog: slots,
    ageSeconds: Math.max(0, Math.floor((now - Number(since ?? now)) / 1000)),
    sent,
    dropped: Math.max(0, dropped),
    batchLimit: sizeLimit(backend, now),
    nextSyncAt: nextAttempt(backend).toISOString(),
    lastConfirmedAt: backend.confirmedAt?.toISOString() ?? null,
    failingSince: backend.failing?.since.toISOString() ?? null,
    lastError: lastError ? { ...lastError, at: lastError.at.toISOString() } : null,
  };
}
