import { hash } from 'node:crypto';
import type { Collection, Db } from 'mongodb';
import { newSecret } from '../../base/ids.ts';
import type { Holder } from './holders.ts';

export interface Pass {
  holder: Holder;
  /** Of a link: how long it goes on working after its first use. Without it, it works once. */
  graceMs?: number;
  /** Of a session: the hash of the link's token that opened it. */
  openedBy?: string;
}

type Stored = Pass & { _id: string; expiresAt: Date };

export const hashOf = (token: string): string => hash('sha256', token);
const inMs = (ms: number): Date => new Date(Date.now() + ms);
// MongoDB removes expired documents only once a minute.
const live = (token: string): object => ({ _id: hashOf(token), expiresAt: { $gt: new Date() } });

/** Random tokens that stand for a holder for a time: links, or sessions. Only their hashes are stored. */
export class Tokens {
  readonly #passes: Collection<Stored>;

  constructor(db: Db, collection: string) {
    this.#passes = db.collection(collection);
  }

  async prepare(): Promise<void> {
    await this.#passes.createIndexes([
      { key: { expiresAt: 1 }, expireAfterSeconds: 0 },
      { key: { 'holder.tenant': 1, 'holder.id': 1 } },
    ]);
  }

  async issue(pass: Pass, lifeMs: number): Promise<string> {
    const token = newSecret('');
    await this.#passes.insertOne({ _id: hashOf(token), ...pass, expiresAt: inMs(lifeMs) });
    return token;
  }

  find(token: string): Promise<Pass | null> {
    return this.#passes.findOne(live(token));
  }

  async spend(token: string): Promise<Pass | null> {
    const graceMs = (await this.find(token))?.graceMs;
    return graceMs
      ? this.#passes.findOneAndUpdate(live(token), { $min: { expiresAt: inMs(graceMs) } })
      : this.#passes.findOneAndDelete(live(token));
  }

  async end(token: string): Promise<void> {
    await this.#passes.deleteOne({ _id: hashOf(token) });
  }

  async endAllOf({ tenant, id }: Holder): Promise<void> {
    await this.#passes.deleteMany({ 'holder.tenant': tenant ?? null, 'holder.id': id });
  }

  async erase(tenant: string): Promise<void> {
    await this.#passes.deleteMany({ 'holder.tenant': tenant });
  }
}
