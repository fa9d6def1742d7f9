import type { Collection, Db } from 'mongodb';
import type { Platform } from '../../base/job.ts';
import { Lookup } from '../../base/lookup.ts';
import type { Secrets } from '../../base/secrets.ts';
import { fullMapping, type Mapping } from './mapping.ts';
import { type Form, keyOf } from './signature.ts';

export interface StoredSource {
  _id: string;
  tenant: string;
  name: string;
  form: Form;
  mapping: Partial<Mapping>;
  /** Sealed. */
  secret: string;
  /** Those from before a rotation, each with the end of its overlap. */
  earlier: { secret: string; until: Date }[];
  createdAt: Date;
  /** A removed source takes nothing more, but its leads that still wait need its mapping. */
  removedAt?: Date;
}

export interface Source extends Pick<StoredSource, 'tenant' | 'form' | 'removedAt'> {
  mapping: Mapping;
  keys: { key: Buffer; until: number }[];
}

const RELOAD_MS = 5000;

export const sourcesOf = (db: Db): Collection<StoredSource> => db.collection('leadSources');

export class Sources {
  readonly collection: Collection<StoredSource>;
  readonly #secrets: Secrets;
  readonly #byId = new Lookup<Source>((id) => this.read(id));
  #timer?: NodeJS.Timeout;
  #changes = 0;

  constructor({ db, secrets }: Platform) {
    this.collection = sourcesOf(db);
    this.#secrets = secrets;
  }

  /** As of a second ago at most, or as last known while MongoDB is away. */
  find(id: string): Promise<Source | undefined> {
    return this.#byId.get(id);
  }

  /** As it is now. */
  async read(_id: string): Promise<Source | undefined> {
    const stored = await this.collection.findOne({ _id });
    return stored ? this.#open(stored) : undefined;
  }

  remember(stored: StoredSource): void {
    this.#changes++;
    this.#byId.forget(stored._id);
    this.#byId.remember(stored._id, this.#open(stored));
  }

  /** Keeps every source in memory, so that one that this process has not served is known during an outage too. */
  async watch(): Promise<void> {
    await this.#loadAll();
    // While MongoDB is away, what is known stands.
    this.#timer = setInterval(() => void this.#loadAll().catch(() => {}), RELOAD_MS).unref();
  }

  close(): void {
    clearInterval(this.#timer);
  }

  async #loadAll(): Promise<void> {
    const changes = this.#changes;
    for await (const stored of this.collection.find()) {
      // What was read before a change must not be remembered after it.
      if (changes === this.#changes) this.#byId.remember(stored._id, this.#open(stored));
    }
  }

  #open({ tenant, form, mapping, secret, earlier, removedAt }: StoredSource): Source {
    const keys = [{ secret, until: Infinity }, ...earlier].map((each) => ({
      key: keyOf(form, this.#secrets.open<string>(each.secret)),
      until: Number(each.until),
    }));
    return { tenant, form, removedAt, mapping: fullMapping(form, mapping), keys };
  }
}
