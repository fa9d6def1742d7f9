import type { Lead } from '../../sdk/index.ts';
import type { Directory } from './lead.ts';
import type { Marketplaces } from './marketplace/index.ts';

export interface AdFinder {
  marketplaceOf: Marketplaces['adsOf'];
  /** A `suspect` ad has failed before. */
  find(tenant: string, ad: string, suspect?: boolean): Promise<Pick<Lead, 'enrichment' | 'adDetails'>>;
}

/** An ad from the tenant's marketplace, or from the stored ads where there is none or it lacks the ad. */
export function adFinder(marketplaces: Marketplaces, directory: Directory): AdFinder {
  return {
    marketplaceOf: (tenant) => marketplaces.adsOf(tenant),
    async find(tenant, ad, suspect) {
      const answer = (await (await marketplaces.adsOf(tenant))?.find(ad, suspect)) ?? 'missing';
      if (answer === 'unavailable') return { enrichment: 'pending', adDetails: null };
      if (answer !== 'missing') return { enrichment: 'found', adDetails: answer };

      const stored = await directory.findAd(tenant, ad);
      if (!stored) return { enrichment: 'missing', adDetails: null };
      const { title = null, make = null, model = null, year = null, price = null, url = null } = stored;
      return { enrichment: 'found', adDetails: { title, make, model, year, price, url } };
    },
  };
}
