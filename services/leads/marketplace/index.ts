import { NotFoundError } from '../../../sdk/index.ts';
import type { Route } from '../../base/http/route.ts';
import type { Platform } from '../../base/job.ts';
import { Lookup } from '../../base/lookup.ts';
import { accountsOf } from './account.ts';
import { AdCache } from './ad-cache.ts';
import { MarketplaceApi } from './api.ts';
import { marketplaceRoutes } from './routes.ts';

export interface Marketplaces {
  routes: Route[];
  /** The ids of the tenants that have a marketplace. */
  tenants(): Promise<string[]>;
  /** JSON from the tenant's marketplace, or undefined for 404. Throws `RetryAfterError` while it needs rest. */
  get(tenant: string, path: string, signal?: AbortSignal): Promise<unknown>;
  adsOf(tenant: string): Promise<AdCache | null>;
}

export function createMarketplaces(platform: Platform): Marketplaces {
  const accounts = accountsOf(platform.db);
  const open = new Map<string, AdCache>();
  // Null is remembered too, so a tenant without a marketplace costs no query for each lead.
  const byTenant = new Lookup<AdCache | null>(async (tenant) => {
    const account = await accounts.findOne({ _id: tenant });
    if (!account) open.delete(tenant);
    else if (open.get(tenant)?.api.account.version !== account.version)
      open.set(tenant, new AdCache(new MarketplaceApi(platform, account)));
    return open.get(tenant) ?? null;
  });
  const adsOf = async (tenant: string): Promise<AdCache | null> => (await byTenant.get(tenant)) ?? null;

  return {
    routes: marketplaceRoutes(platform, (tenant) => byTenant.forget(tenant)),
    tenants: () => accounts.distinct('_id'),
    adsOf,
    async get(tenant, path, signal) {
      const ads = await adsOf(tenant);
      if (!ads) throw new NotFoundError('The tenant has no marketplace.');
      return ads.api.get(path, { signal });
    },
  };
}
