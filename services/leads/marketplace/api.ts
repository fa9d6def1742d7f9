import { describeError, RetryAfterError } from '../../../sdk/index.ts';
import { Breakers } from '../../base/breakers.ts';
import type { OutboundAnswer } from '../../base/http/outbound.ts';
import type { Platform } from '../../base/job.ts';
import { isMongoOutage } from '../../base/mongo.ts';
import { rateLimit } from '../../base/rate-limit.ts';
import { type Account, accountsOf, rateName } from './account.ts';
import { jsonOf } from './answers.ts';
import { Tokens } from './tokens.ts';

const MAX_ANSWER_BYTES = 2_000_000;
const NOTE_FAILURE_EVERY_MS = 10_000;

interface Wishes {
  signal?: AbortSignal;
  /** Statuses that give undefined. */
  absent?: number[];
  /** It has failed before and may always fail, so it neither opens the breaker nor takes the probe's place. */
  suspect?: boolean;
}

/** One account's requests: authorised, within its rate, and held back while the API fails or asks for rest. */
export class MarketplaceApi {
  readonly account: Account;
  readonly #platform: Platform;
  readonly #tokens: Tokens;
  readonly #turn: (signal?: AbortSignal) => Promise<void>;
  readonly #breakers = new Breakers();
  // Apart from the breaker, which any answer that was already on its way would close again.
  #restUntil = 0;
  #notedAt = 0;

  constructor(platform: Platform, account: Account) {
    this.account = account;
    this.#platform = platform;
    this.#tokens = new Tokens(platform, account);
    this.#turn = rateLimit(platform.db, rateName(account._id), account.requestsPerSecond);
  }

  async get(path: string, { signal, absent = [404, 410], suspect = false }: Wishes): Promise<unknown> {
    holdBack(this.#restUntil - Date.now());
    if (!suspect) holdBack(this.#breakers.waitMs(this.account._id));
    await this.#turn(signal);
    holdBack(this.#restUntil - Date.now());
    try {
      const token = await this.#tokens.get();
      let answer = await this.#request(path, token, signal);
      if (answer.status === 401) {
        await this.#turn(signal);
        answer = await this.#request(path, await this.#tokens.get(token), signal);
      }
      const json = absent.includes(answer.status) ? undefined : jsonOf(answer, 'API');
      this.#breakers.succeeded(this.account._id);
      return json;
    } catch (error) {
      if (!signal?.aborted && !isMongoOutage(error)) await this.#failed(error, suspect);
      throw error;
    }
  }

  #request(path: string, token: string, signal?: AbortSignal): Promise<OutboundAnswer> {
    return this.#platform.outbound.request({
      method: 'GET',
      url: this.account.apiUrl.replace(/\/+$/, '') + path,
      headers: { authorization: `Bearer ${token}`, accept: 'application/json' },
      maxBytes: MAX_ANSWER_BYTES,
      signal,
    });
  }

  async #failed(error: unknown, suspect: boolean): Promise<void> {
    const { _id, version } = this.account;
    if (error instanceof RetryAfterError)
      this.#restUntil = Math.max(this.#restUntil, Date.now() + error.afterMs);
    else if (!suspect) this.#breakers.failed(_id);

    if (Date.now() - this.#notedAt < NOTE_FAILURE_EVERY_MS) return;
    this.#notedAt = Date.now();
    const lastFailure = { at: new Date(), reason: describeError(error) };
    await accountsOf(this.#platform.db).updateOne({ _id, version }, { $set: { lastFailure } });
  }
}

function holdBack(waitMs: number): void {
  if (waitMs > 0) throw new RetryAfterError('The marketplace is left alone for a moment.', waitMs);
}
