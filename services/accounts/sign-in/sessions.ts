import type { IncomingMessage } from 'node:http';
import { parseCookie, stringifySetCookie } from 'cookie';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../../base/http/caller.ts';
import { refuseCrossSite } from '../../base/http/cross-site.ts';
import type { Platform } from '../../base/job.ts';
import { isMongoOutage } from '../../base/mongo.ts';
import type { Holder, Holders } from './holders.ts';
import { hashOf, type Pass, Tokens } from './tokens.ts';

const LIFE_MS = 14 * 86_400_000;
const OUTAGE_GRACE_MS = 3_600_000;

export interface Session extends Pass {
  caller: Caller;
}

/** Browsers' sessions, and the cookie that carries them. */
export class Sessions {
  readonly tokens: Tokens;
  readonly #holders: Holders;
  readonly #publicUrl: string;
  readonly #secure: boolean;
  readonly #cookieName: string;
  /** For an outage of MongoDB, which is when operators need the console most. */
  readonly #operatorsSeen = new LRUCache<string, Session>({ max: 1000, ttl: OUTAGE_GRACE_MS });

  constructor({ db, secrets, publicUrl }: Platform, holders: Holders) {
    this.tokens = new Tokens(db, 'sessions');
    this.#holders = holders;
    this.#publicUrl = publicUrl;
    this.#secure = new URL(publicUrl).protocol === 'https:';
    // Browsers share cookies between ports, so each instance has its own name. `__Host-` keeps subdomains from setting it.
    this.#cookieName = `${this.#secure ? '__Host-' : ''}milepost-${secrets.sign('cookie').slice(0, 6)}`;
  }

  async of(request: IncomingMessage): Promise<Session | undefined> {
    const token = this.#tokenOf(request);
    if (!token) return undefined;
    refuseCrossSite(request, this.#publicUrl);
    try {
      const session = await this.#read(token);
      if (session?.caller.scope === 'admin') this.#operatorsSeen.set(token, session);
      else this.#operatorsSeen.delete(token);
      return session;
    } catch (error) {
      const seen = isMongoOutage(error) && this.#operatorsSeen.get(token);
      if (seen) return seen;
      throw error;
    }
  }

  /** Replaces the request's session. Gives the `Set-Cookie` header. */
  async open(request: IncomingMessage, holder: Holder, link?: string): Promise<string> {
    await this.close(request);
    const token = await this.tokens.issue({ holder, openedBy: link && hashOf(link) }, LIFE_MS);
    return this.#cookie(request, token, LIFE_MS);
  }

  /** Gives the `Set-Cookie` header. */
  async close(request: IncomingMessage): Promise<string> {
    const token = this.#tokenOf(request);
    if (token) {
      this.#operatorsSeen.delete(token);
      await this.tokens.end(token);
    }
    return this.#cookie(request, '', 0);
  }

  async #read(token: string): Promise<Session | undefined> {
    const pass = await this.tokens.find(token);
    if (!pass) return undefined;
    const caller = await this.#holders.callerOf(pass.holder);
    if (!caller) await this.tokens.end(token);
    return caller && { ...pass, caller };
  }

  #tokenOf({ headers }: IncomingMessage): string | undefined {
    return parseCookie(headers.cookie ?? '')[this.#cookieName];
  }

  #cookie({ headers }: IncomingMessage, token: string, lifeMs: number): string {
    return stringifySetCookie(this.#cookieName, token, {
      httpOnly: true,
      sameSite: 'strict',
      secure: this.#secure || headers.origin?.startsWith('https:'),
      path: '/',
      maxAge: lifeMs / 1000,
    });
  }
}
