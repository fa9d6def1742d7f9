import { describeError } from '../../../sdk/index.ts';
import { NoAnswerError } from '../../base/http/outbound.ts';
import { newId } from '../../base/ids.ts';
import type { Platform } from '../../base/job.ts';
import { signedHeaders, webhookKey } from '../../base/webhook-signing.ts';
import { type Backend, backendsOf, type Batch } from './backends.ts';

export interface Answer {
  status?: number;
  /** The start of the answer, or why there was none. */
  message: string;
  retryAfterMs?: number;
  /** Lets the next request start, unless the backend may still be working on this one. */
  release(): Promise<unknown>;
}

const START_WITHIN_MS = 5000;
const TRANSIT_MS = 1000;
const MAX_MESSAGE_LENGTH = 300;
const GATEWAY_TIMEOUT = 504;

/**
 * Stores a batch and sends it, unless another request may be open or the record has changed since it was read.
 * The lease alone would not do: it passes on within seconds, while a dead or frozen holder's request goes on at
 * the backend. So each request first reserves all the time that it can take, by MongoDB's clock.
 */
export async function sendAlone(
  { db, secrets, outbound }: Platform,
  backend: Backend,
  batch: Batch,
  signal: AbortSignal,
): Promise<Answer | undefined> {
  const { _id, revision, url } = backend;
  const headers = {
    ...secrets.open<Record<string, string>>(backend.headers),
    ...signedHeaders([webhookKey(secrets.open(backend.secret))], batch.id, batch.body),
    'idempotency-key': batch.id,
    'content-type': 'application/json',
  };
  const id = newId('request');
  const timeoutMs = backend.timeoutSeconds * 1000;
  const startBy = Date.now() + START_WITHIN_MS;
  const open = { id, until: { $add: ['$$NOW', START_WITHIN_MS + timeoutMs + TRANSIT_MS] } };
  const { matchedCount } = await backendsOf(db).updateOne(
    { _id, revision, $expr: { $lt: ['$open.until', '$$NOW'] } },
    [
      {
        $set: {
          open,
          revision: revision + 1,
          ...(batch !== backend.batch && { batch: { $literal: batch } }),
        },
      },
    ],
  );
  if (matchedCount === 0) return undefined;

  const answer = (message: string, mayGoOn: boolean): Answer => ({
    message: message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed(),
    release: async () =>
      mayGoOn ||
      backendsOf(db).updateOne({ _id, 'open.id': id }, { $unset: { open: true }, $inc: { revision: 1 } }),
  });
  try {
    const request = { method: 'PATCH', url, headers, body: batch.body, timeoutMs, startBy, signal } as const;
    const { status, text, retryAfterMs } = await outbound.request(request);
    return { ...answer(text, status === GATEWAY_TIMEOUT), status, retryAfterMs };
  } catch (error) {
    signal.throwIfAborted();
    return answer(describeError(error), error instanceof NoAnswerError);
  }
}
