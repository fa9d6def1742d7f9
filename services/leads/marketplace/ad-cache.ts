import { LRUCache } from 'lru-cache';
import { type AdDetails, endsWithin } from '../../../sdk/index.ts';
import { readAd } from './ad-fields.ts';
import type { MarketplaceApi } from './api.ts';

/** `missing`: the marketplace has no such ad. `unavailable`: it cannot say now. */
export type AdAnswer = AdDetails | 'missing' | 'unavailable';

const FOUND_MS = 600_000;
const MISSING_MS = 30_000;
// A look-up that takes longer goes on for the cache, but no longer holds its leads' handlers.
const PATIENCE_MS = 3000;
const QUEUE_SECONDS = 5;
const MAX_QUEUE = 2000;
// An id that the API calls malformed will never name an ad.
const NO_SUCH_AD = [400, 404, 410, 422];

/** One marketplace's ads. Look-ups of an ad that overlap share one request. */
export class AdCache {
  readonly api: MarketplaceApi;
  readonly #known = new LRUCache<string, AdAnswer>({ maxSize: 50_000, sizeCalculation: () => 1 });
  readonly #asking = new Map<string, Promise<AdAnswer>>();

  constructor(api: MarketplaceApi) {
    this.api = api;
  }

  known(id: string): AdAnswer | undefined {
    // In a URL these would be steps, not names.
    return id === '.' || id === '..' ? 'missing' : this.#known.get(id);
  }

  async find(id: string, suspect = false): Promise<AdAnswer> {
    const answer = this.known(id) ?? this.#asking.get(id);
    if (answer) return answer;
    const room = Math.min(MAX_QUEUE, this.api.account.requestsPerSecond * QUEUE_SECONDS);
    if (this.#asking.size >= room) return 'unavailable';

    const asked = this.#ask(id, suspect).finally(() => this.#asking.delete(id));
    const inTime = endsWithin(PATIENCE_MS, asked).then((ended) => (ended ? asked : 'unavailable'));
    this.#asking.set(id, inTime);
    return inTime;
  }

  async #ask(id: string, suspect: boolean): Promise<AdAnswer> {
    try {
      const json = await this.api.get(`/v2/advertisements/${encodeURIComponent(id)}`, {
        absent: NO_SUCH_AD,
        suspect,
      });
      const answer = json === undefined ? 'missing' : readAd(json, this.api.account.mapping);
      this.#known.set(id, answer, { ttl: answer === 'missing' ? MISSING_MS : FOUND_MS });
      return answer;
    } catch {
      return 'unavailable'; // The API has noted the reason for the tenant.
    }
  }
}
