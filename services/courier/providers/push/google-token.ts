import { sign } from 'node:crypto';
import type { Outbound } from '../../../base/http/outbound.ts';
import { parseJson } from '../answers.ts';
import type { ServiceAccount } from '../settings.ts';

const SCOPE = 'https://www.googleapis.com/auth/firebase.messaging';
const ASSERTION_S = 3600;
const RENEW_AT_SHARE = 0.9;

const encode = (value: object): string => Buffer.from(JSON.stringify(value)).toString('base64url');

/** A service account's OAuth2 token (RFC 7523), fetched once for all the sends that need it. */
export class GoogleToken {
  readonly #account: ServiceAccount;
  readonly #outbound: Outbound;
  #current?: { token: string; renewAt: number };
  #fetching?: Promise<string>;

  constructor(account: ServiceAccount, outbound: Outbound) {
    this.#account = account;
    this.#outbound = outbound;
  }

  get(): string | Promise<string> {
    if (this.#current && Date.now() < this.#current.renewAt) return this.#current.token;
    return (this.#fetching ??= this.#fetch().finally(() => (this.#fetching = undefined)));
  }

  forget(token: string): void {
    if (this.#current?.token === token) this.#current = undefined;
  }

  async #fetch(): Promise<string> {
    const { client_email: iss, token_uri: aud, private_key: key, private_key_id: kid } = this.#account;
    const iat = Math.floor(Date.now() / 1000);
    const claims = { iss, scope: SCOPE, aud, iat, exp: iat + ASSERTION_S };
    const unsigned = `${encode({ alg: 'RS256', typ: 'JWT', kid })}.${encode(claims)}`;
    const { status, text } = await this.#outbound.request({
      method: 'POST',
      url: aud,
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: new URLSearchParams({
        grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer',
        assertion: `${unsigned}.${sign('sha256', Buffer.from(unsigned), key).toString('base64url')}`,
      }).toString(),
      timeoutMs: 5000,
    });
    const said = parseJson<{ access_token?: string; expires_in: number; error?: string }>(text);
    if (!said?.access_token) throw new Error(`no token for FCM_CREDENTIALS: ${status} ${said?.error ?? ''}`);
    this.#current = { token: said.access_token, renewAt: (iat + said.expires_in * RENEW_AT_SHARE) * 1000 };
    return said.access_token;
  }
}
