import { z } from 'zod';
import { upsertRoute } from '../../base/bulk-upsert.ts';
import { found } from '../../base/http/problem.ts';
import { route } from '../../base/http/route.ts';
import { pageOf } from '../../base/http/shapes.ts';
import type { JobPart } from '../../base/job.ts';
import type { Fleet } from '../fleet.ts';
import { truckKey } from '../history/documents.ts';
import { cellTrust } from './cell-trust.ts';
import {
  completeLabels,
  labelChange,
  labelItem,
  labelsOf,
  prepareLabels,
  tagsOf,
  truckId,
  upsertLabels,
} from './labels.ts';
import { listTrucks, showTruck, truckQuery, truckShape } from './list.ts';
import { trucksAmong } from './scan.ts';
import { prepareSuffixes, suffixTask } from './suffixes.ts';

const params = z.object({ id: truckId });
const oneTruck = truckShape.partial({ last: true });

export function createTrucks(fleet: Fleet): JobPart {
  const { db } = fleet.platform;
  const upsert = upsertLabels(db);
  const trustsCells = cellTrust(fleet.platform);

  async function readTruck(tenant: string, id: string): Promise<object> {
    const _id = truckKey(tenant, id);
    const [truck] = await trucksAmong(fleet, tenant, {}, [_id]);
    if (truck) return showTruck(truck);
    const label = await labelsOf(db).findOne({ _id });
    const { name, tags } = found(label, `truck ${JSON.stringify(id)}`);
    return { id, name, tags };
  }

  const routes = [
    route({
      method: 'GET',
      path: '/v1/trucks',
      summary: 'List the trucks with their last positions, now or at a past time',
      access: 'read',
      query: truckQuery,
      answer: pageOf(truckShape.extend({ distance: z.int().optional().describe('Metres from near.') })),
      handle: ({ tenant, query }) => listTrucks({ fleet, tenant, trustsCells }, query),
    }),
    upsertRoute('/v1/trucks', "Set trucks' names and tags", labelItem, upsert),
    route({
      method: 'GET',
      path: '/v1/trucks/{id}',
      summary: 'Read a truck',
      access: 'read',
      params,
      answer: oneTruck,
      handle: ({ tenant, params }) => readTruck(tenant, params.id),
    }),
    route({
      method: 'PATCH',
      path: '/v1/trucks/{id}',
      summary: "Change a truck's name or tags; null removes them",
      access: 'manage',
      params,
      body: labelChange,
      answer: oneTruck,
      async handle({ tenant, params: { id }, body }) {
        await upsert(tenant, [{ ...body, id }]);
        return readTruck(tenant, id);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/truck-tags',
      summary: 'List the tags that trucks have',
      access: 'read',
      answer: pageOf(z.string()),
      handle: async ({ tenant }) => ({ items: await tagsOf(db, tenant), next: null }),
    }),
  ];
  return {
    routes,
    tasks: [suffixTask(db)],
    prepare: () => prepareLabels(db).then(() => prepareSuffixes(db)),
    serve: () => completeLabels(db),
  };
}
