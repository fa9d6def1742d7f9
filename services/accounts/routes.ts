import { z } from 'zod';
import { refuseTruck } from '../../schemas/locations.ts';
import { type Gate, authorise, managedTenant, SCOPES, tenantOf } from '../base/http/caller.ts';
import { found, HttpError } from '../base/http/problem.ts';
import { route, type Route } from '../base/http/route.ts';
import { email, idParams, pageOf, paging, text, timezone } from '../base/http/shapes.ts';
import type { Keys } from './keys.ts';
import type { Tenants } from './tenants.ts';

const tenant = z.looseObject({
  id: z.string(),
  name: z.string(),
  email: z.string().optional(),
  timezone: z.string(),
});
const key = z.looseObject({
  id: z.string(),
  name: z.string(),
  scope: z.enum(SCOPES),
  tenant: z.string().optional(),
});

const grant = z
  .strictObject({
    name: text(200).optional(),
    scope: z.enum(SCOPES).default('tenant'),
    truck: z
      .string()
      .refine((id) => !refuseTruck(id), 'is not a valid truck id')
      .optional(),
    dealer: text(128).optional(),
    rateLimit: z.int().min(1).optional().describe("Requests a second, up to the instance's limit."),
  })
  .refine(({ scope, rateLimit }) => !rateLimit || scope !== 'admin', {
    path: ['rateLimit'],
    error: 'an admin key has no rate limit',
  })
  .refine(({ scope, truck }) => !truck || scope === 'send', {
    path: ['truck'],
    error: 'only a send key can be limited to a truck',
  })
  .refine(({ scope, dealer }) => !dealer || scope === 'read', {
    path: ['dealer'],
    error: 'only a read key can be limited to a dealer',
  });

export function tenantRoutes(tenants: Tenants, keys: Keys): Route[] {
  return [
    route({
      method: 'POST',
      path: '/v1/tenants',
      summary: 'Create a tenant, with its first key',
      access: 'admin',
      body: z.strictObject({
        name: text(100).trim().min(1),
        email: email.optional(),
        timezone: timezone.default('UTC'),
      }),
      status: 201,
      answer: tenant.extend({ key: z.string() }),
      idempotent: 'stored',
      async handle({ body }) {
        const created = await tenants.create(body);
        return {
          ...created,
          key: (await keys.create({ name: 'first key', scope: 'tenant', tenant: created.id })).key,
        };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/tenants',
      summary: 'List the tenants',
      access: 'admin',
      query: z.object(paging),
      answer: pageOf(tenant),
      handle: ({ query }) => tenants.list(query),
    }),
    route({
      method: 'GET',
      path: '/v1/tenant',
      summary: 'Read the tenant',
      access: 'read',
      forDealers: true,
      answer: tenant,
      handle: async (request) => found(await tenants.find(request.tenant), 'such tenant'),
    }),
    route({
      method: 'PATCH',
      path: '/v1/tenant',
      summary: "Change the tenant's email address or time zone",
      access: 'manage',
      body: z.strictObject({ email: email.optional(), timezone: timezone.optional() }),
      answer: tenant,
      handle: async (request) => found(await tenants.update(request.tenant, request.body), 'such tenant'),
    }),
  ];
}

export function keyRoutes(keys: Keys, gate: Gate): Route[] {
  const named = { tenant: z.string().optional() };

  return [
    route({
      method: 'POST',
      path: '/v1/keys',
      summary: 'Create a key, which is shown only this once',
      access: 'keys',
      query: z.object(named),
      body: grant,
      status: 201,
      answer: key.extend({ key: z.string() }),
      idempotent: 'stored',
      async handle({ caller, query, body }) {
        const name = body.name ?? body.truck ?? body.dealer ?? `${body.scope} key`;
        if (body.scope !== 'admin')
          return keys.create({ ...body, name, tenant: await tenantOf(caller, query.tenant, gate) });
        authorise({ access: 'admin' }, caller);
        if (query.tenant) throw new HttpError(422, 'An admin key belongs to no tenant.');
        return keys.create({ ...body, name });
      },
    }),
    route({
      method: 'GET',
      path: '/v1/keys',
      summary: 'List the keys',
      access: 'keys',
      query: z.object({ ...paging, ...named }),
      answer: pageOf(key),
      handle: async ({ caller, query }) => keys.list(query, await managedTenant(caller, query.tenant, gate)),
    }),
    route({
      method: 'DELETE',
      path: '/v1/keys/{id}',
      summary: 'Revoke a key',
      access: 'keys',
      params: idParams,
      answer: key,
      handle: async ({ caller, params }) =>
        found(await keys.revoke(params.id, caller.tenant), `key ${params.id}`),
    }),
  ];
}
