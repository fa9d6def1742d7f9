import { z } from 'zod';
import { route } from '../../base/http/route.ts';
import { pageOf, paging } from '../../base/http/shapes.ts';
import type { JobPart } from '../../base/job.ts';
import { newestFirst } from '../../base/newest-first.ts';
import type { Fleet } from '../fleet.ts';
import { truckId } from '../trucks/labels.ts';
import { pathOf, phoneRoute } from './intake.ts';
import { osmand } from './osmand.ts';
import { overland } from './overland.ts';
import { owntracks } from './owntracks.ts';
import { prepareRefusals, RefusalCounts, refusalsOf } from './refusals.ts';
import { traccar } from './traccar.ts';

const APPS = [traccar, osmand, owntracks, overland];
const appId = z.enum(APPS.map(({ id }) => id));

const setupShape = z.object({
  app: appId,
  name: z.string(),
  settings: z.record(z.string(), z.string()).describe('What to enter by hand.'),
  link: z.string().optional().describe('Sets the app up when it is scanned as a QR code.'),
  steps: z.string(),
});

export function createPhones({ platform, createKey }: Fleet): JobPart {
  const { db, producer, publicUrl } = platform;
  const refusals = new RefusalCounts(platform);

  const routes = [
    ...APPS.map((app) => phoneRoute(app, producer, refusals)),
    route({
      method: 'POST',
      path: '/v1/trucks/{id}/phone',
      summary: "Create a key for a truck's phone, with each app's set-up; it is shown only this once",
      access: 'manage',
      params: z.object({ id: truckId }),
      status: 201,
      answer: z.object({ id: z.string(), key: z.string(), truck: z.string(), apps: z.array(setupShape) }),
      idempotent: 'stored',
      async handle({ tenant, params: { id: truck } }) {
        const { id, key } = await createKey({ name: `phone of ${truck}`, scope: 'send', tenant, truck });
        const apps = APPS.map((app) => ({
          app: app.id,
          name: app.name,
          ...app.setup({ url: publicUrl + pathOf(app, key), key, truck }),
        }));
        return { id, key, truck, apps };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/phones/refusals',
      summary: 'Count what phones sent and was not stored, by truck and reason, the latest first',
      access: 'read',
      query: z.object({ truck: truckId.optional(), ...paging }),
      answer: pageOf(
        z.object({ truck: z.string(), app: appId, reason: z.string(), count: z.int(), lastAt: z.string() }),
      ),
      handle: ({ tenant, query }) =>
        newestFirst(
          refusalsOf(db),
          { tenant, truck: query.truck },
          'lastAt',
          query,
          ({ _id, tenant, writes, ...shown }) => shown,
        ),
    }),
  ];

  return {
    routes,
    prepare: () => prepareRefusals(db),
    serve: () => Promise.resolve(refusals.start()),
    close: () => refusals.close(),
  };
}
