import { z } from 'zod';
import { describeError, PermanentError } from '../../sdk/index.ts';
import type { Outbound } from '../base/http/outbound.ts';
import { signedHeaders } from '../base/webhook-signing.ts';
import type { Destination } from './partners.ts';

export const resultShape = z.object({
  outcome: z.enum(['sent', 'refused', 'failed']),
  status: z.int().optional(),
  answer: z
    .string()
    .optional()
    .describe('Unless it was sent: the start of the answer, or why there was none.'),
  ms: z.int(),
});
export type Result = z.infer<typeof resultShape>;

const MAX_ANSWER_LENGTH = 300;
// These say nothing against the delivery itself: credentials can be mended, and the rest pass.
const PASSING = new Set([401, 403, 408, 425, 429]);

function outcomeOf(status: number): Result['outcome'] {
  if (status < 300) return 'sent';
  return status >= 500 || PASSING.has(status) ? 'failed' : 'refused';
}

/** One signed request. It never rejects. */
export async function post(
  outbound: Outbound,
  partner: Destination,
  { id, type, payload }: { id: string; type: string; payload: string },
): Promise<Result & { retryAfterMs?: number }> {
  const now = Date.now();
  const keys = partner.keys.filter(({ until }) => until > now).map(({ key }) => key);
  const headers = {
    ...partner.headers,
    ...signedHeaders(keys, id, payload, now),
    'webhook-type': type,
    'content-type': 'application/json',
  };
  try {
    const { status, text, retryAfterMs } = await outbound.request({
      method: 'POST',
      url: partner.url,
      headers,
      body: payload,
    });
    const outcome = outcomeOf(status);
    const answer = outcome === 'sent' ? undefined : text.slice(0, MAX_ANSWER_LENGTH).toWellFormed();
    return { outcome, status, answer, ms: Date.now() - now, retryAfterMs };
  } catch (error) {
    const outcome = error instanceof PermanentError ? 'refused' : 'failed';
    return { outcome, answer: describeError(error).slice(0, MAX_ANSWER_LENGTH), ms: Date.now() - now };
  }
}
