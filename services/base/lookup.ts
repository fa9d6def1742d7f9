import { LRUCache } from 'lru-cache';
import { endsWithin } from '../../sdk/index.ts';

interface Known<Value> {
  value: Value;
  loadedAt: number;
}

const FRESH_MS = 1000;
const PATIENCE_MS = 300;

/**
 * Remembers what a hot path looks up in MongoDB. A change shows within a second, and while MongoDB
 * is away the last answer stands, so that intake goes on.
 */
export class Lookup<Value> {
  readonly #load: (key: string) => Promise<Value | undefined>;
  readonly #known: LRUCache<string, Known<Value>>;
  readonly #loading = new Map<string, { loaded: Promise<Value | undefined>; inTime: Promise<boolean> }>();

  constructor(load: (key: string) => Promise<Value | undefined>, max = 200_000) {
    this.#load = load;
    this.#known = new LRUCache({ maxSize: max, sizeCalculation: () => 1 });
  }

  async get(key: string): Promise<Value | undefined> {
    const known = this.#known.get(key);
    if (known && Date.now() - known.loadedAt < FRESH_MS) return known.value;
    const { loaded, inTime } = this.#loading.get(key) ?? this.#refresh(key);
    return !known || (await inTime) ? loaded : known.value;
  }

  remember(key: string, value: Value): void {
    this.#known.set(key, { value, loadedAt: Date.now() });
  }

  /** For a change that this process made, which must show at once. */
  forget(key: string): void {
    this.#known.delete(key);
    this.#loading.delete(key);
  }

  #refresh(key: string): { loaded: Promise<Value | undefined>; inTime: Promise<boolean> } {
    const loaded = this.#load(key)
      .then((value) => {
        // An answer from before a change must not be remembered after it.
        if (this.#loading.get(key) !== loading) return value;
        if (value === undefined) this.#known.delete(key);
        else this.remember(key, value);
        return value;
      })
      .finally(() => this.#loading.get(key) === loading && this.#loading.delete(key));
    const loading = { loaded, inTime: endsWithin(PATIENCE_MS, loaded).catch(() => false) };
    this.#loading.set(key, loading);
    return loading;
  }
}
