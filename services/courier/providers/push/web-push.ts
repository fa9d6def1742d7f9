import { describeError } from '../../../../sdk/index.ts';
import { Breakers } from '../../../base/breakers.ts';
import { PrivateAddressError } from '../../../base/http/address-guard.ts';
import type { Outbound, OutboundAnswer } from '../../../base/http/outbound.ts';
import type { PushSubscription } from '../../recipients/recipient.ts';
import { brief } from '../answers.ts';
import type { Notice, PushVerdict } from './notice.ts';
import { CROWDED_MS, OriginSlots } from './origin-slots.ts';
import { loadWebPush, type Vapid } from './vapid.ts';

type Subscription = Extract<PushSubscription, { endpoint: string }>;

const SLOTS_PER_ORIGIN = 64;

function judge({ status, text, retryAfterMs: afterMs }: OutboundAnswer): PushVerdict {
  const answer = brief(`${status} ${text}`);
  if (status < 300) return { kind: 'sent', answer };
  if (status === 404 || status === 410) return { kind: 'gone', answer };
  // Microsoft's service throttles with 406.
  if (status >= 500 || [406, 408, 429].includes(status)) return { kind: 'later', answer, afterMs };
  return { kind: 'refused', answer };
}

/** Sends by RFC 8030, encrypted by RFC 8291. Endpoints are tenants' URLs, so none can put the channel down. */
export class WebPush {
  readonly #outbound: Outbound;
  readonly #vapid: Vapid;
  readonly #breakers = new Breakers();
  readonly #slots = new OriginSlots(SLOTS_PER_ORIGIN);

  constructor(guarded: Outbound, vapid: Vapid) {
    this.#outbound = guarded;
    this.#vapid = vapid;
  }

  async send(subscription: Subscription, notice: Notice, ttl: number): Promise<PushVerdict> {
    const { origin, host } = new URL(subscription.endpoint);
    const afterMs = this.#breakers.waitMs(origin);
    if (afterMs > 0) return { kind: 'later', answer: `${host} keeps failing`, afterMs };
    const authorization = await this.#vapid.authorization(origin);
    if (!(await this.#slots.take(origin)))
      return { kind: 'later', answer: `${host} is slow to answer`, afterMs: CROWDED_MS };
    try {
      const verdict = await this.#post(subscription, notice, { authorization, ttl: String(ttl) });
      // Retry-After may be meant for one subscription, so it does not rest the whole origin.
      if (verdict.kind === 'later') this.#breakers.failed(origin);
      else this.#breakers.succeeded(origin);
      return verdict;
    } finally {
      this.#slots.release(origin);
    }
  }

  async #post(
    { endpoint, keys }: Subscription,
    notice: Notice,
    headers: Record<string, string>,
  ): Promise<PushVerdict> {
    const { encrypt } = await loadWebPush();
    let body: Buffer;
    try {
      body = encrypt(keys.p256dh, keys.auth, JSON.stringify(notice), 'aes128gcm').cipherText;
    } catch (error) {
      return {
        kind: 'refused',
        answer: brief(`the subscription's keys are unusable: ${describeError(error)}`),
      };
    }
    return this.#outbound
      .request({
        method: 'POST',
        url: endpoint,
        headers: { ...headers, 'content-encoding': 'aes128gcm', 'content-type': 'application/octet-stream' },
        body,
        maxBytes: 4096,
      })
      .then(judge, (error: unknown) => ({
        kind: error instanceof PrivateAddressError ? 'refused' : 'later',
        answer: brief(describeError(error)),
      }));
  }
}
