import { claimFormat } from '../../base/formats.ts';
import type { FindTenant, Job, Platform } from '../../base/job.ts';
import { piecesOf } from '../../base/pieces.ts';
import type { AdsChanged } from '../dealers/index.ts';
import { keyOf } from '../dealers/store.ts';
import type { Marketplaces } from '../marketplace/index.ts';
import { prepareStats, viewedAdsOf } from './documents.ts';
import { totalsEntrance, totalsRoute } from './intake.ts';
import { postAds } from './ledger.ts';
import { pollTask } from './poll.ts';
import { statsRoutes } from './routes.ts';
import { statsStage } from './stage.ts';

const IDS_PER_QUERY = 10_000;

export interface Stats extends Required<Pick<Job, 'routes' | 'entrances' | 'stages' | 'tasks' | 'prepare'>> {
  /** Moves ads to the cohorts that their details now put them in. */
  adsChanged: AdsChanged;
}

export function createStats(
  platform: Platform,
  { findTenant, marketplaces }: { findTenant: FindTenant; marketplaces: Marketplaces },
): Stats {
  const { db, producer } = platform;
  return {
    routes: [totalsRoute(producer), ...statsRoutes(db, findTenant)],
    entrances: [totalsEntrance],
    stages: [statsStage(db, findTenant)],
    tasks: [pollTask(platform, marketplaces)],
    async prepare() {
      await claimFormat(db, 'dealer-stats', 1);
      await prepareStats(db);
    },
    async adsChanged(tenant, ids) {
      for (const some of piecesOf(ids, IDS_PER_QUERY)) {
        const listed = some.map((id) => keyOf(tenant, id));
        await postAds(db, tenant, await viewedAdsOf(db).distinct('_id', { listed: { $in: listed } }));
      }
    },
  };
}
