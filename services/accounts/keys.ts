import { hash } from 'node:crypto';
import type { Collection, Db } from 'mongodb';
import type { Caller } from '../base/http/caller.ts';
import type { Page, Paging } from '../base/http/shapes.ts';
import { newId, newSecret } from '../base/ids.ts';
import { Lookup } from '../base/lookup.ts';
import { inOrder } from './in-order.ts';

export type KeyGrant = Omit<Caller, 'id'>;
export type KeyInfo = Caller & { createdAt: Date; revokedAt?: Date };
type Stored = Omit<KeyInfo, 'id'> & { _id: string; hash: string };

const PRELOADED_KEYS = 100_000;

// A key is 192 random bits, so a quick hash is as safe as a slow one.
const hashOf = (key: string): string => hash('sha256', key);
const show = ({ _id, hash, ...rest }: Stored): KeyInfo => ({ id: _id, ...rest });

export class Keys {
  /** Who `MILEPOST_ADMIN_KEY` stands for. */
  readonly admin: Caller = { id: 'admin', name: 'admin', scope: 'admin' };
  readonly #keys: Collection<Stored>;
  readonly #adminHash: string;
  readonly #byHash: Lookup<Caller>;

  constructor(db: Db, adminKey: string) {
    this.#keys = db.collection('keys');
    this.#adminHash = hashOf(adminKey);
    this.#byHash = new Lookup<Caller>((hash) => this.#find({ hash }));
  }

  async prepare(): Promise<void> {
    await this.#keys.createIndexes([{ key: { hash: 1 }, unique: true }, { key: { tenant: 1, _id: 1 } }]);
  }

  /** So that a key that is first used during an outage of MongoDB is known all the same. */
  async preload(): Promise<void> {
    for await (const stored of this.#keys.find(
      { revokedAt: { $exists: false } },
      { limit: PRELOADED_KEYS },
    )) {
      this.#byHash.remember(stored.hash, show(stored));
    }
  }

  async callerOf(key: string): Promise<Caller | undefined> {
    const hash = hashOf(key);
    return hash === this.#adminHash ? this.admin : this.#byHash.get(hash);
  }

  /** Past the cache, so that a revocation by any process shows at once. */
  unrevoked(_id: string): Promise<Caller | undefined> {
    return this.#find({ _id });
  }

  async #find(filter: { _id: string } | { hash: string }): Promise<Caller | undefined> {
    const stored = await this.#keys.findOne({ ...filter, revokedAt: { $exists: false } });
    return stored ? show(stored) : undefined;
  }

  /** The only time that the key itself is seen. */
  async create(grant: KeyGrant): Promise<KeyInfo & { key: string }> {
    const key = newSecret('mp_');
    const stored = { _id: newId('key'), ...grant, hash: hashOf(key), createdAt: new Date() };
    await this.#keys.insertOne(stored);
    this.#byHash.remember(stored.hash, show(stored));
    return { ...show(stored), key };
  }

  /** Without a tenant, among all keys. */
  async revoke(_id: string, tenant?: string): Promise<KeyInfo | undefined> {
    const stored = await this.#keys.findOneAndUpdate(
      { _id, ...(tenant && { tenant }) },
      { $min: { revokedAt: new Date() } },
      { returnDocument: 'after' },
    );
    if (stored) this.#byHash.forget(stored.hash);
    return stored ? show(stored) : undefined;
  }

  /** A truck's keys or, without one, all of a tenant's. */
  async erase(tenant: string, truck?: string): Promise<void> {
    const hashes = await this.#keys.distinct('hash', { tenant, truck });
    await this.#keys.deleteMany({ tenant, truck });
    for (const hash of hashes) this.#byHash.forget(hash);
  }

  list(paging: Paging, tenant?: string): Promise<Page<KeyInfo>> {
    return inOrder(this.#keys, '_id', paging, show, tenant);
  }
}
