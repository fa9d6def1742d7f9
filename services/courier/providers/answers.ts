import { describeError } from '../../../sdk/index.ts';
import type { OutboundAnswer } from '../../base/http/outbound.ts';
import type { Verdict } from './provider.ts';

const LONGEST_ANSWER = 200;
const WORKING_FOR_MS = 5000;
// A redirect, or one of these, says that our URL, login, credit or pace is wrong, whatever the letter.
const ABOUT_US = new Set([401, 402, 403, 404, 405, 407, 408, 429]);

export const brief = (text: string): string =>
  text.slice(0, LONGEST_ANSWER).replace(/\s+/g, ' ').trim().toWellFormed();

export const unreachable = (error: unknown): Verdict => ({
  kind: 'down',
  answer: brief(describeError(error)),
});

/** A proxy in front of a provider may answer with a page instead. */
export function parseJson<Value>(text: string): Value | undefined {
  try {
    return (JSON.parse(text) as Value | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Classes the answers of one of the operator's HTTP providers by their status. */
export class StatusJudge {
  #acceptedAt = -Infinity;

  judge({ status, retryAfterMs: afterMs }: OutboundAnswer, words: string): Verdict {
    const answer = brief(`${status} ${words}`);
    if (status < 300) {
      this.#acceptedAt = performance.now();
      return { kind: 'sent', answer };
    }
    // Under an idempotency key, 409 says that an earlier try is still running.
    if (status === 409) return { kind: 'later', answer, afterMs };
    if (status === 500) return { kind: this.blame(), answer, afterMs };
    if (status < 400 || status > 500 || ABOUT_US.has(status)) return { kind: 'down', answer, afterMs };
    return { kind: 'refused', answer };
  }

  /** For a failure that may be one letter's or everyone's: it is the letter's while others get through. */
  blame(): 'later' | 'down' {
    return performance.now() - this.#acceptedAt < WORKING_FOR_MS ? 'later' : 'down';
  }
}
