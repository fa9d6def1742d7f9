import { LRUCache } from 'lru-cache';
import { type Point, screenReport } from '../../../schemas/locations.ts';
import { describeError, type LocationReport, topics } from '../../../sdk/index.ts';
import type { Platform } from '../../base/job.ts';
import { truckKey } from '../history/documents.ts';

export interface Listener {
  tenant: string;
  take(truck: string, point: Point): void;
  /** The feed has failed, and gives nothing more. */
  end(): void;
}

// A new listener also gets the last moments, which the stored positions may not show yet.
const CATCH_UP_MS = 5000;
const MAX_RECENT = 100_000;

/** The process's one reader of all partitions. It has no group, so every API process sees every position. */
export class Feed {
  readonly #platform: Pick<Platform, 'client' | 'log' | 'erasures'>;
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #recent = new LRUCache<
    string,
    { tenant: string; truck: string; point: Point; receivedAt: number }
  >({
    maxSize: MAX_RECENT,
    sizeCalculation: () => 1,
    ttl: CATCH_UP_MS,
  });
  #reading?: AbortController;

  constructor(platform: Pick<Platform, 'client' | 'log' | 'erasures'>) {
    this.#platform = platform;
  }

  get listeners(): number {
    return [...this.#listeners.values()].reduce((sum, { size }) => sum + size, 0);
  }

  listen(listener: Listener, until: AbortSignal): void {
    if (until.aborted) return;
    const others = this.#listeners.get(listener.tenant) ?? new Set();
    this.#listeners.set(listener.tenant, others.add(listener));
    for (const { tenant, truck, point, receivedAt } of this.#recent.values()) {
      if (tenant === listener.tenant && !this.#platform.erasures.hides(tenant, `truck/${truck}`, receivedAt))
        listener.take(truck, point);
    }
    if (!this.#reading) void this.#read((this.#reading = new AbortController()).signal);

    until.addEventListener('abort', () => {
      others.delete(listener);
      if (others.size === 0) this.#listeners.delete(listener.tenant);
      if (this.#listeners.size === 0) this.#stop();
    });
  }

  #stop(): void {
    this.#reading?.abort();
    this.#reading = undefined;
    this.#recent.clear();
  }

  async #read(signal: AbortSignal): Promise<void> {
    const { client, log } = this.#platform;
    try {
      const from = new Date(Date.now() - CATCH_UP_MS);
      for await (const batch of client.read(topics.locations, { from, follow: true, signal })) {
        for (const { event, receivedAt } of batch) if (event) this.#spread(event, receivedAt);
      }
    } catch (error) {
      if (signal.aborted) return;
      log.warn({ error: describeError(error) }, 'cannot read live positions');
      this.#stop();
      for (const listener of [...this.#listeners.values()].flatMap((each) => [...each])) listener.end();
    }
  }

  #spread(report: LocationReport, receivedAt: number): void {
    const screened = screenReport(report, receivedAt);
    if ('refusal' in screened) return;
    const { tenant, truck, fixes } = screened.event;
    if (this.#platform.erasures.hides(tenant, `truck/${truck}`, receivedAt)) return;
    const point = fixes
      .map((fix) => ({ ...fix, at: fix.at ?? receivedAt }))
      .reduce((newest, fix) => (fix.at > newest.at ? fix : newest));

    const key = truckKey(tenant, truck);
    if (point.at <= (this.#recent.peek(key)?.point.at ?? -1)) return;
    this.#recent.set(key, { tenant, truck, point, receivedAt });
    for (const listener of this.#listeners.get(tenant) ?? []) listener.take(truck, point);
  }
}
