import type { AdDetails } from '../../../sdk/index.ts';
import { type Upsert, upsertRoute } from '../../base/bulk-upsert.ts';
import { findById } from '../../base/find-by-id.ts';
import type { Route } from '../../base/http/route.ts';
import { uploadRoute } from '../../base/import/upload-route.ts';
import type { Platform } from '../../base/job.ts';
import { deleteRoutes } from './delete-routes.ts';
import { importOptions, openAdFile, openDealerFile } from './files.ts';
import { dealerRoutes } from './routes.ts';
import { adChange, dealerChange } from './shapes.ts';
import { adsOf, dealersOf, keyOf, prepareDealers, upsertAds, upsertDealers } from './store.ts';

export interface Dealers {
  routes: Route[];
  prepare(this: void): Promise<void>;
  findDealer(this: void, tenant: string, id: string): Promise<{ name?: string; email?: string } | undefined>;
  findAd(this: void, tenant: string, id: string): Promise<(AdDetails & { dealer: string }) | undefined>;
  dealersWithEmail(this: void, email: string): Promise<{ tenant: string; id: string }[]>;
}

export type AdsChanged = (tenant: string, ids: string[]) => Promise<void>;

const NO_DETAILS: AdDetails = { title: null, make: null, model: null, year: null, price: null, url: null };

/** An upsert of ads is answered only after `adsChanged`, so a caller's retry makes up for a crash. */
export function createDealers({ db }: Platform, adsChanged?: AdsChanged): Dealers {
  const dealerById = findById(dealersOf(db), { name: 1, email: 1 });
  const adById = findById(adsOf(db), { dealer: 1, details: 1 });
  const putDealers: Upsert = (tenant, items) => upsertDealers(db, tenant, items);
  const putAds: Upsert = async (tenant, items) => {
    const { rejected, ids } = await upsertAds(db, tenant, items);
    await adsChanged?.(tenant, ids);
    return rejected;
  };
  const kinds = [
    { name: 'dealers', shape: dealerChange, open: openDealerFile, upsert: putDealers },
    { name: 'ads', shape: adChange, open: openAdFile, upsert: putAds },
  ];

  return {
    routes: [
      ...kinds.flatMap(({ name, shape, open, upsert }) => [
        upsertRoute(`/v1/${name}`, `Add or change ${name}`, shape, upsert),
        uploadRoute({
          path: `/v1/${name}/import`,
          summary: `Add or change ${name} from CSV`,
          query: importOptions,
          open,
          upsert,
        }),
      ]),
      ...dealerRoutes(db),
      ...deleteRoutes(db, adsChanged),
    ],
    prepare: () => prepareDealers(db),
    findDealer: (tenant, id) => dealerById(keyOf(tenant, id)),
    async findAd(tenant, id) {
      const ad = await adById(keyOf(tenant, id));
      return ad && { ...NO_DETAILS, ...ad.details, dealer: ad.dealer };
    },
    dealersWithEmail: (email) =>
      dealersOf(db)
        .find({ email: email.trim().toLowerCase() }, { projection: { _id: 0, tenant: 1, id: 1 } })
        .toArray(),
  };
}
