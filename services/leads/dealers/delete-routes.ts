import type { Db, Filter } from 'mongodb';
import { found } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { idParams } from '../../base/http/shapes.ts';
import type { AdsChanged } from './index.ts';
import { type Ad, adsOf, dealersOf, keyOf } from './store.ts';

export function deleteRoutes(db: Db, adsChanged?: AdsChanged): Route[] {
  /** They leave their cohorts before they go, so that a repeat after a crash still finds them. */
  async function deleteAds(tenant: string, filter: Filter<Ad>): Promise<number> {
    const ids = await adsOf(db)
      .find(filter, { projection: { id: 1 } })
      .map(({ id }) => id)
      .toArray();
    await adsOf(db).updateMany(filter, { $set: { details: {} }, $inc: { revision: 1 } });
    await adsChanged?.(tenant, ids);
    return (await adsOf(db).deleteMany(filter)).deletedCount;
  }
  const deleting = { method: 'DELETE', access: 'manage', params: idParams } as const;

  return [
    route({
      ...deleting,
      path: '/v1/dealers/{id}',
      summary: 'Delete a dealer and its ads; its leads and counts stay',
      async handle({ tenant, params: { id } }) {
        const ads = await deleteAds(tenant, { tenant, dealer: id });
        const { deletedCount } = await dealersOf(db).deleteOne({ _id: keyOf(tenant, id) });
        found(ads + deletedCount || undefined, `dealer ${id}`);
      },
    }),
    route({
      ...deleting,
      path: '/v1/ads/{id}',
      summary: 'Delete an ad; its leads and counts stay',
      async handle({ tenant, params: { id } }) {
        found((await deleteAds(tenant, { _id: keyOf(tenant, id) })) || undefined, `ad ${id}`);
      },
    }),
  ];
}
