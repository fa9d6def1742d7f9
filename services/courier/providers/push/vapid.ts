import { createECDH } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Platform } from '../../../base/job.ts';
import { insertNew } from '../../../base/mongo.ts';

interface Keys {
  publicKey: string;
  privateKey: string;
}

// A token is good for twelve hours, and Apple asks for no more than one new one an hour.
const TOKEN_KEPT_MS = 6 * 3_600_000;

/** This installation's identity towards push services (RFC 8292). Browsers bind their subscriptions to its key. */
export class Vapid {
  readonly #platform: Pick<Platform, 'db' | 'secrets'>;
  readonly #contact: string;
  readonly #tokens = new LRUCache<string, string>({ max: 1000, ttl: TOKEN_KEPT_MS });
  #keys?: Keys;

  constructor(platform: Pick<Platform, 'db' | 'secrets'>, contact: string) {
    this.#platform = platform;
    this.#contact = contact;
  }

  /** Of processes that start together, the first to write wins, and all read its keys. */
  async keys(): Promise<Keys> {
    if (this.#keys) return this.#keys;
    const { db, secrets } = this.#platform;
    const stored = db.collection<{ _id: string; sealed: string }>('pushKeys');
    await insertNew(stored, [{ _id: 'vapid', sealed: secrets.seal(newKeys()) }]);
    return (this.#keys = secrets.open<Keys>((await stored.findOne({ _id: 'vapid' }))!.sealed));
  }

  async authorization(origin: string): Promise<string> {
    const { publicKey, privateKey } = await this.keys();
    const { getVapidHeaders } = await loadWebPush();
    if (!this.#tokens.has(origin)) {
      const headers = getVapidHeaders(origin, this.#contact, publicKey, privateKey, 'aes128gcm');
      this.#tokens.set(origin, headers.Authorization);
    }
    return this.#tokens.get(origin, { allowStale: true })!;
  }
}

let webPush: Promise<typeof import('web-push')> | undefined;
export const loadWebPush = (): Promise<typeof import('web-push')> => (webPush ??= import('web-push'));

// Made here, so that a process that sends no push never loads the library.
function newKeys(): Keys {
  const curve = createECDH('prime256v1');
  const publicKey = curve.generateKeys('base64url');
  const privateKey = Buffer.from(curve.getPrivateKey('hex').padStart(64, '0'), 'hex').toString('base64url');
  return { publicKey, privateKey };
}
