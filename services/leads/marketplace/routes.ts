import { z } from 'zod';
import { found } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { isoTime, text } from '../../base/http/shapes.ts';
import { newId } from '../../base/ids.ts';
import type { Platform } from '../../base/job.ts';
import { pathsShape } from '../paths.ts';
import { type Account, accountsOf } from './account.ts';
import { AD_FIELDS } from './ad-fields.ts';

const path = '/v1/marketplace';
const show = ({ _id, version, sealed, renewingUntil, ...shown }: Account): object => shown;

export function marketplaceRoutes(
  { db, guard, secrets }: Platform,
  changed: (tenant: string) => void,
): Route[] {
  const body = z.strictObject({
    apiUrl: guard.url,
    tokenUrl: guard.url,
    clientId: text(500),
    clientSecret: text(2000),
    refreshToken: text(4000).optional().describe('Without it, the client credentials grant is used.'),
    scope: text(500).optional(),
    requestsPerSecond: z.number().min(0.1).max(100_000).default(50),
    patienceSeconds: z.int().min(0).max(86_400).default(300).describe('How long a lead waits for its ad.'),
    mapping: z.partialRecord(z.enum(AD_FIELDS), pathsShape).default({}),
  });
  const answer = body.omit({ clientSecret: true, refreshToken: true }).extend({
    apiUrl: z.string(),
    tokenUrl: z.string(),
    lastFailure: z.object({ at: isoTime, reason: z.string() }).optional(),
  });

  return [
    route({
      method: 'PUT',
      path,
      summary: "Set the marketplace's API, from which leads get their ads",
      access: 'manage',
      body,
      answer,
      async handle({ tenant, body: { clientSecret, refreshToken, ...settings } }) {
        const sealed = secrets.seal({ clientSecret, refreshToken });
        const account = { ...settings, version: newId('v'), sealed };
        await accountsOf(db).replaceOne({ _id: tenant }, account, { upsert: true });
        changed(tenant);
        return settings;
      },
    }),
    route({
      method: 'GET',
      path,
      summary: "Read the marketplace's settings, and its last failure",
      access: 'read',
      answer,
      handle: async ({ tenant }) => show(found(await accountsOf(db).findOne({ _id: tenant }), 'marketplace')),
    }),
    route({
      method: 'DELETE',
      path,
      summary: 'Stop asking the marketplace; leads get their ads from the stored ones',
      access: 'manage',
      async handle({ tenant }) {
        await accountsOf(db).deleteOne({ _id: tenant });
        changed(tenant);
      },
    }),
  ];
}
