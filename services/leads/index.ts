import { claimFormat } from '../base/formats.ts';
import { type Address, type FindTenant, type Job, jobOf, type JobPart, type Platform } from '../base/job.ts';
import { createDealers, type Dealers } from './dealers/index.ts';
import { enrichStage } from './enrich.ts';
import { leadsEraser } from './erase.ts';
import { adFinder } from './find-ad.ts';
import { forwardStage } from './forward.ts';
import { createMarketplaces } from './marketplace/index.ts';
import { notifyStage } from './notify.ts';
import { intakeRoute, leadEntrance } from './sources/intake.ts';
import { sourceRoutes } from './sources/routes.ts';
import { Sources } from './sources/store.ts';
import { createStats } from './stats/index.ts';
import { indexLeads } from './store/documents.ts';
import { fillAdsTask } from './store/fill-ads.ts';
import { leadRoutes } from './store/routes.ts';
import { storeStage } from './store/stage.ts';
import type { Onward } from './trail.ts';

interface Neighbours extends Onward {
  findTenant: FindTenant;
  address: Address;
}

export type Leads = Job & Pick<Dealers, 'findDealer' | 'dealersWithEmail'>;

export function createLeads(platform: Platform, { findTenant, address, ...onward }: Neighbours): Leads {
  const { db } = platform;
  const sources = new Sources(platform);
  const marketplaces = createMarketplaces(platform);
  const stats = createStats(platform, { findTenant, marketplaces });
  const dealers = createDealers(platform, stats.adsChanged);
  const ads = adFinder(marketplaces, dealers);

  const leads: JobPart = {
    routes: [
      intakeRoute(platform, sources),
      ...sourceRoutes(platform, sources),
      ...marketplaces.routes,
      ...leadRoutes(db, sources, onward),
    ],
    entrances: [leadEntrance],
    stages: [
      enrichStage(platform, { findTenant, sources, ads }),
      storeStage(db, findTenant, dealers),
      forwardStage(address),
      notifyStage(),
    ],
    tasks: [fillAdsTask(db, ads)],
    async prepare() {
      await claimFormat(db, 'leads', 1);
      await Promise.all([
        sources.collection.createIndex({ tenant: 1, createdAt: -1, _id: -1 }),
        indexLeads(db),
      ]);
    },
    serve: () => sources.watch(),
    close: () => sources.close(),
  };
  const { findDealer, dealersWithEmail } = dealers;
  return { ...jobOf('leads', [leads, dealers, stats, leadsEraser(db)]), findDealer, dealersWithEmail };
}
