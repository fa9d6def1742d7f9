import { RetryAfterError } from '../../../sdk/index.ts';
import type { OutboundAnswer } from '../../base/http/outbound.ts';

const USUAL_REST_MS = 1000;
const LONGEST_REST_MS = 3_600_000;

/** A good answer's JSON. Errors never quote the body, which may hold a token. */
export function jsonOf({ status, text, retryAfterMs }: OutboundAnswer, from: string): unknown {
  const said = `The marketplace's ${from} answered ${status}`;
  if (status === 429 || (status === 503 && retryAfterMs !== undefined))
    throw new RetryAfterError(`${said}.`, Math.min(LONGEST_REST_MS, retryAfterMs ?? USUAL_REST_MS));
  if (status >= 300) throw new Error(`${said}.`);
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${said}, but not with JSON of a usable size.`);
  }
}
