import { z } from 'zod';
import { route, type Route } from '../base/http/route.ts';
import { idParams, pageOf, paging } from '../base/http/shapes.ts';
import type { Platform } from '../base/job.ts';
import { newestFirst } from '../base/newest-first.ts';
import type { Backlog } from './backlog.ts';
import type { PartnerStore } from './partner-store.ts';
import { live, type Partner, partnersOf, stateOf } from './partners.ts';
import { partnerFields, partnerShape } from './shapes.ts';

const DAY_S = 86_400;
const overlapSeconds = z.coerce
  .number()
  .int()
  .min(0)
  .max(30 * DAY_S)
  .default(DAY_S);

export function partnerRoutes(
  { db, guard, secrets }: Platform,
  store: PartnerStore,
  backlog: Backlog,
): Route[] {
  const fields = partnerFields.extend({ url: guard.url });
  const one = { path: '/v1/partners/{id}', access: 'manage', params: idParams } as const;

  function show(partner: Partner): object {
    const { _id: id, name, url, dealers = null, events, concurrency, createdAt } = partner;
    const headers = partner.headers ? Object.keys(secrets.open<object>(partner.headers)) : [];
    const since = partner.pausedAt ?? partner.downSince;
    const state = stateOf(partner);
    return { id, name, url, dealers, events, headers, concurrency, state, since, createdAt };
  }

  async function reopened(partner: Partner): Promise<object> {
    await backlog.reopen(partner);
    return show({ ...partner, downSince: undefined });
  }

  return [
    route({
      method: 'POST',
      path: '/v1/partners',
      summary: 'Add a partner; its secret is shown only here',
      access: 'manage',
      body: fields,
      status: 201,
      idempotent: 'stored',
      answer: partnerShape.extend({ secret: z.string() }),
      async handle({ tenant, body }) {
        const { partner, secret } = await store.add(tenant, body);
        return { ...show(partner), secret };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/partners',
      summary: 'List the partners, newest first',
      access: 'read',
      query: z.object(paging),
      answer: pageOf(partnerShape),
      handle: ({ tenant, query }) =>
        newestFirst(partnersOf(db), { tenant, ...live }, 'createdAt', query, show),
    }),
    route({
      ...one,
      method: 'GET',
      summary: 'Read a partner, with the size of its backlog',
      access: 'read',
      answer: partnerShape.extend({ backlog: z.int() }),
      async handle({ tenant, params: { id } }) {
        const partner = await store.read(tenant, id);
        return { ...show(partner), backlog: await backlog.size(partner) };
      },
    }),
    route({
      ...one,
      method: 'PATCH',
      summary: 'Change a partner; what is left out stays',
      body: fields.partial(),
      answer: partnerShape,
      async handle({ tenant, params, body }) {
        const partner = await store.change(tenant, params.id, body);
        return body.url || body.headers !== undefined ? reopened(partner) : show(partner);
      },
    }),
    route({
      ...one,
      method: 'DELETE',
      summary: 'Delete a partner and its backlog',
      handle: ({ tenant, params }) => store.delete(tenant, params.id),
    }),
    route({
      ...one,
      method: 'POST',
      path: `${one.path}/pause`,
      summary: "Park a partner's deliveries",
      answer: partnerShape,
      handle: async ({ tenant, params }) => show(await store.pause(tenant, params.id)),
    }),
    route({
      ...one,
      method: 'POST',
      path: `${one.path}/resume`,
      summary: "Send a paused or down partner's backlog now",
      answer: partnerShape,
      handle: async ({ tenant, params }) => reopened(await store.resume(tenant, params.id)),
    }),
    route({
      ...one,
      method: 'POST',
      path: `${one.path}/rotate-secret`,
      summary: 'Make a new secret; the former one signs too for a while',
      query: z.object({ overlapSeconds }),
      idempotent: 'stored',
      answer: z.object({ id: z.string(), secret: z.string() }),
      async handle({ tenant, params: { id }, query }) {
        const until = new Date(Date.now() + 1000 * query.overlapSeconds);
        return { id, secret: await store.rotate(tenant, id, until) };
      },
    }),
  ];
}
