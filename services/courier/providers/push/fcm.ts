import type { Outbound } from '../../../base/http/outbound.ts';
import { parseJson, StatusJudge, unreachable } from '../answers.ts';
import type { ServiceAccount } from '../settings.ts';
import { GoogleToken } from './google-token.ts';
import type { Notice, PushVerdict } from './notice.ts';

interface FcmAnswer {
  name?: string;
  error?: {
    status?: string;
    message?: string;
    details?: { errorCode?: string; fieldViolations?: { field?: string }[] }[];
  };
}

// Google asks for a minute's rest after a 429 that names no time.
const QUOTA_REST_MS = 60_000;

/** Firebase Cloud Messaging, by its HTTP v1 API. */
export class Fcm {
  readonly #url: URL;
  readonly #outbound: Outbound;
  readonly #access: GoogleToken;
  readonly #statuses = new StatusJudge();

  constructor(account: ServiceAccount, apiUrl: string, outbound: Outbound) {
    this.#url = new URL(`${apiUrl.replace(/\/$/, '')}/v1/projects/${account.project_id}/messages:send`);
    this.#outbound = outbound;
    this.#access = new GoogleToken(account, outbound);
  }

  send(token: string, { id, message, title, body }: Notice, ttl: number): Promise<PushVerdict> {
    return this.#post({
      token,
      notification: { title, body },
      data: { id, message },
      // With a tag, a repeat replaces the first on the screen.
      android: { ttl: `${ttl}s`, notification: { tag: id } },
      apns: { headers: { 'apns-expiration': String(Math.floor(Date.now() / 1000) + ttl) } },
      webpush: { headers: { TTL: String(ttl) } },
    }).catch(unreachable);
  }

  async #post(message: object): Promise<PushVerdict> {
    const access = await this.#access.get();
    const reply = await this.#outbound.request({
      method: 'POST',
      url: this.#url,
      headers: { authorization: `Bearer ${access}`, 'content-type': 'application/json' },
      body: JSON.stringify({ message }),
    });
    const { name = '', error } = parseJson<FcmAnswer>(reply.text) ?? {};
    const code = error?.details?.find((each) => each.errorCode)?.errorCode ?? error?.status;
    const verdict = this.#statuses.judge(reply, error ? `${code} ${error.message}` : name);
    const { answer } = verdict;

    // A bare 404 or 400 may be our own mistake, which must not cost anyone a subscription.
    if (code === 'UNREGISTERED' || (code === 'INVALID_ARGUMENT' && blamesToken(error!)))
      return { kind: 'gone', answer };
    // Another project's token, or an Apple key that Firebase lacks: other devices still work.
    if (code === 'SENDER_ID_MISMATCH' || code === 'THIRD_PARTY_AUTH_ERROR')
      return { kind: 'refused', answer };
    // There is a quota for each device, as well as the project's.
    if (reply.status === 429)
      return { kind: this.#statuses.blame(), answer, afterMs: reply.retryAfterMs ?? QUOTA_REST_MS };
    if (reply.status === 401) this.#access.forget(access);
    return verdict;
  }
}

const blamesToken = ({ message = '', details = [] }: NonNullable<FcmAnswer['error']>): boolean =>
  message.includes('not a valid FCM registration token') ||
  details.some((each) => each.fieldViolations?.some(({ field }) => field === 'message.token'));
