import { z } from 'zod';
import { pause } from '../../../sdk/index.ts';
import type { OutboundAnswer } from '../../base/http/outbound.ts';
import type { Platform } from '../../base/job.ts';
import { type Account, accountsOf, type Credentials } from './account.ts';
import { jsonOf } from './answers.ts';

const RENEWAL_LEASE_MS = 12_000;
const USED_SHARE_OF_LIFE = 0.9;

const grantShape = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  expires_in: z.coerce.number().positive().catch(3600),
  refresh_token: z.string().nullish(),
});

/**
 * OAuth2 access tokens for one account. Processes share them through MongoDB, and only one renews at a
 * time: a refresh token may be good for a single use.
 */
export class Tokens {
  readonly #platform: Platform;
  readonly #account: Account;
  #held?: Credentials;
  #renewal?: Promise<Credentials>;

  constructor(platform: Platform, account: Account) {
    this.#platform = platform;
    this.#account = account;
  }

  /** A token, other than one that the API has refused. */
  async get(refused?: string): Promise<string> {
    if (!isUsable(this.#held, refused)) {
      this.#renewal ??= this.#renew(refused).finally(() => (this.#renewal = undefined));
      this.#held = await this.#renewal;
    }
    return this.#held!.accessToken!;
  }

  async #renew(refused?: string): Promise<Credentials> {
    const { db, secrets } = this.#platform;
    const own = { _id: this.#account._id, version: this.#account.version };
    for (; ; await pause(100)) {
      const sealed = (await accountsOf(db).findOne(own))?.sealed;
      if (!sealed) throw new Error("The marketplace's settings have just changed.");
      const stored = secrets.open<Credentials>(sealed);
      if (isUsable(stored, refused)) return stored;

      const { matchedCount } = await accountsOf(db).updateOne(
        { ...own, sealed, renewingUntil: { $not: { $gt: new Date() } } },
        { $set: { renewingUntil: new Date(Date.now() + RENEWAL_LEASE_MS) } },
      );
      if (matchedCount === 0) continue;
      let latest = stored;
      try {
        return (latest = granted(await this.#ask(stored), stored));
      } finally {
        await accountsOf(db).updateOne(own, {
          $set: { sealed: secrets.seal(latest) },
          $unset: { renewingUntil: true },
        });
      }
    }
  }

  #ask({ clientSecret, refreshToken }: Credentials): Promise<OutboundAnswer> {
    const { tokenUrl, clientId, scope } = this.#account;
    const form = new URLSearchParams({
      grant_type: refreshToken ? 'refresh_token' : 'client_credentials',
      client_id: clientId,
      client_secret: clientSecret,
      ...(refreshToken && { refresh_token: refreshToken }),
      ...(scope && { scope }),
    });
    return this.#platform.outbound.request({
      method: 'POST',
      url: tokenUrl,
      headers: { 'content-type': 'application/x-www-form-urlencoded', accept: 'application/json' },
      body: form.toString(),
    });
  }
}

const isUsable = (held: Credentials | undefined, refused?: string): boolean =>
  held?.accessToken !== undefined && held.accessToken !== refused && Date.now() < held.renewAt!;

function granted(answer: OutboundAnswer, { clientSecret, refreshToken }: Credentials): Credentials {
  const { data } = grantShape.safeParse(jsonOf(answer, 'token URL'));
  if (!data) throw new Error("The marketplace's token URL gave no access_token.");
  return {
    clientSecret,
    refreshToken: data.refresh_token ?? refreshToken,
    accessToken: data.access_token,
    renewAt: Date.now() + data.expires_in * 1000 * USED_SHARE_OF_LIFE,
  };
}
