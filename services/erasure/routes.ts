import type { Db } from 'mongodb';
import { z } from 'zod';
import { refuseTruck } from '../../schemas/locations.ts';
import { erasuresOf, type StoredErasure } from '../base/erasure-records.ts';
import { ERASURE_KINDS, type ErasureKind } from '../base/erasure.ts';
import { type Gate, managedTenant, tenantOf } from '../base/http/caller.ts';
import { found } from '../base/http/problem.ts';
import { type Request, route, type Route } from '../base/http/route.ts';
import { idParams, isoTime, pageOf, paging, text } from '../base/http/shapes.ts';
import { derivedId, newId } from '../base/ids.ts';
import { newestFirst } from '../base/newest-first.ts';
import type { Secrets } from '../base/secrets.ts';
import type { ErasureSteps } from './steps.ts';

const answer = z.object({
  id: z.string(),
  tenant: z.string(),
  kind: z.enum(ERASURE_KINDS),
  state: z.enum(['starting', 'erasing', 'done']),
  by: z.string().describe('The id of the key or user that asked.'),
  leads: z.int().optional().describe("How many stored leads were the buyer's."),
  requestedAt: isoTime,
  at: isoTime.optional().describe('What arrived up to this time is erased.'),
  doneAt: isoTime.optional(),
});
export type ShownErasure = z.infer<typeof answer>;

const subjects = {
  truck: z.string().refine((id) => !refuseTruck(id), 'is not a valid truck id'),
  recipient: text(254),
  buyer: text(254).regex(/\S@\S|(\d\D*){5}/, 'must be an email address or a phone number'),
};

function show({ _id: id, tenant, kind, by, leads, requestedAt, at, doneAt }: StoredErasure): object {
  const state = doneAt ? 'done' : at ? 'erasing' : 'starting';
  return {
    id,
    tenant,
    kind,
    state,
    by,
    leads: kind === 'buyer' ? leads : undefined,
    requestedAt,
    at,
    doneAt,
  };
}

export function erasureRoutes(db: Db, steps: ErasureSteps, gate: Gate, secrets: Secrets): Route[] {
  async function erase(
    { tenant, caller, idempotencyKey }: Request<unknown, unknown, unknown>,
    kind: ErasureKind,
    who: string,
  ): Promise<object> {
    const fingerprint = secrets.sign(`${kind} ${who}`);
    const id = idempotencyKey ? derivedId('erasure', tenant, idempotencyKey, fingerprint) : newId('erasure');
    return show(await steps.request({ id, tenant, kind, who }, caller.id));
  }
  const accepting = { access: 'manage', status: 202, answer, idempotent: 'derived' } as const;

  return [
    route({
      ...accepting,
      method: 'POST',
      path: '/v1/erasures',
      summary: 'Erase a truck, a recipient or a buyer for good',
      body: z
        .strictObject(subjects)
        .partial()
        .refine((body) => Object.keys(body).length === 1, 'give exactly one of truck, recipient and buyer'),
      handle: (request) => erase(request, ...(Object.entries(request.body)[0] as [ErasureKind, string])),
    }),
    ...(['truck', 'recipient'] as const).map((kind) =>
      route({
        ...accepting,
        method: 'DELETE',
        path: `/v1/${kind}s/{id}`,
        summary: `Erase a ${kind} for good`,
        params: z.object({ id: subjects[kind] }),
        handle: (request) => erase(request, kind, request.params.id),
      }),
    ),
    route({
      ...accepting,
      method: 'DELETE',
      path: '/v1/tenants/{id}',
      summary: 'Erase a tenant, by id or name, with all its data for good',
      access: 'admin',
      params: idParams,
      async handle(request) {
        const tenant = await tenantOf(request.caller, request.params.id, gate);
        return erase({ ...request, tenant }, 'tenant', tenant);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/erasures',
      summary: 'List the erasures, newest first',
      access: 'keys',
      query: z.object({ ...paging, tenant: z.string().optional() }),
      answer: pageOf(answer),
      async handle({ caller, query }) {
        const tenant = await managedTenant(caller, query.tenant, gate);
        return newestFirst(erasuresOf(db), { tenant }, 'requestedAt', query, show, { marks: 0, sealed: 0 });
      },
    }),
    route({
      method: 'GET',
      path: '/v1/erasures/{id}',
      summary: "Read an erasure's state",
      access: 'keys',
      params: idParams,
      answer,
      handle: async ({ caller: { tenant }, params: { id } }) =>
        show(found(await erasuresOf(db).findOne({ _id: id, tenant }), `erasure ${id}`)),
    }),
  ];
}
