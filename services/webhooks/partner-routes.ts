import type { UpdateFilter } from 'mongodb';
import { z } from 'zod';
import { found, HttpError } from '../base/http/problem.ts';
import { route, type Route } from '../base/http/route.ts';
import { idParams, pageOf, paging } from '../base/http/shapes.ts';
import { newId } from '../base/ids.ts';
import type { Platform } from '../base/job.ts';
import type { Lookup } from '../base/lookup.ts';
import { newestFirst } from '../base/newest-first.ts';
import { newWebhookSecret } from '../base/webhook-signing.ts';
import type { Backlog } from './backlog.ts';
import { LEAD } from './events.ts';
import { type Destination, live, type Partner, partnersOf, stateOf } from './partners.ts';
import { partnerFields, partnerShape } from './shapes.ts';

const MAX_PARTNERS = 1000;
const DEFAULT_CONCURRENCY = 32;

export function partnerRoutes(
  { db, guard, secrets }: Platform,
  known: Lookup<Destination>,
  backlog: Backlog,
): Route[] {
  const partners = partnersOf(db);
  const fields = partnerFields.extend({ url: guard.url });
  const one = { path: '/v1/partners/{id}', access: 'manage', params: idParams } as const;

  function show(partner: Partner): object {
    const { _id: id, name, url, dealers = null, events, concurrency, createdAt } = partner;
    const headers = partner.headers ? Object.keys(secrets.open<object>(partner.headers)) : [];
    const since = partner.pausedAt ?? partner.downSince;
    return {
      id,
      name,
      url,
      dealers,
      events,
      headers,
      concurrency,
      state: stateOf(partner),
      since,
      createdAt,
    };
  }

  async function change(
    tenant: string,
    _id: string,
    update: UpdateFilter<Partner> | object[],
  ): Promise<Partner> {
    const partner = await partners.findOneAndUpdate({ _id, tenant, ...live }, update, {
      returnDocument: 'after',
    });
    known.forget(_id);
    return found(partner, `partner ${_id}`);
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
      async handle({ tenant, body: { dealers, headers, ...body } }) {
        if ((await partners.countDocuments({ tenant, ...live })) >= MAX_PARTNERS)
          throw new HttpError(409, `A tenant can have ${MAX_PARTNERS} partners; delete one first.`);
        const secret = newWebhookSecret();
        const partner: Partner = {
          _id: newId('partner'),
          tenant,
          events: [LEAD],
          concurrency: DEFAULT_CONCURRENCY,
          ...body,
          dealers: dealers ?? undefined,
          headers: secrets.seal(headers ?? {}),
          secret: secrets.seal(secret),
          createdAt: new Date(),
          epoch: 0,
        };
        await partners.insertOne(partner);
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
      handle: ({ tenant, query }) => newestFirst(partners, { tenant, ...live }, 'createdAt', query, show),
    }),
    route({
      ...one,
      method: 'GET',
      summary: 'Read a partner, with the size of its backlog',
      access: 'read',
      answer: partnerShape.extend({ backlog: z.int() }),
      async handle({ tenant, params: { id } }) {
        const partner = found(await partners.findOne({ _id: id, tenant, ...live }), `partner ${id}`);
        return { ...show(partner), backlog: await backlog.size(partner) };
      },
    }),
    route({
      ...one,
      method: 'PATCH',
      summary: 'Change a partner; what is left out stays',
      body: fields.partial(),
      answer: partnerShape,
      async handle({ tenant, params, body: { dealers, headers, ...body } }) {
        const partner = await change(tenant, params.id, {
          $set: {
            ...body,
            ...(dealers && { dealers }),
            ...(headers !== undefined && { headers: secrets.seal(headers ?? {}) }),
          },
          $unset: dealers === null ? { dealers: true } : {},
        });
        return body.url || headers !== undefined ? reopened(partner) : show(partner);
      },
    }),
    route({
      ...one,
      method: 'DELETE',
      summary: 'Delete a partner and its backlog',
      async handle({ tenant, params }) {
        await change(tenant, params.id, {
          $set: { deletedAt: new Date(), backlogMark: 'deleted' },
          $unset: { secret: true, former: true, headers: true },
        });
      },
    }),
    route({
      ...one,
      method: 'POST',
      path: `${one.path}/pause`,
      summary: "Park a partner's deliveries",
      answer: partnerShape,
      handle: async ({ tenant, params }) =>
        show(await change(tenant, params.id, { $min: { pausedAt: new Date() } })),
    }),
    route({
      ...one,
      method: 'POST',
      path: `${one.path}/resume`,
      summary: "Send a paused or down partner's backlog now",
      answer: partnerShape,
      handle: async ({ tenant, params }) =>
        reopened(await change(tenant, params.id, { $unset: { pausedAt: true } })),
    }),
    route({
      ...one,
      method: 'POST',
      path: `${one.path}/rotate-secret`,
      summary: 'Make a new secret; the former one signs too for a while',
      query: z.object({
        overlapSeconds: z.coerce
          .number()
          .int()
          .min(0)
          .max(30 * 86_400)
          .default(86_400),
      }),
      idempotent: 'stored',
      answer: z.object({ id: z.string(), secret: z.string() }),
      async handle({ tenant, params: { id }, query }) {
        const secret = newWebhookSecret();
        const former = { secret: '$secret', until: new Date(Date.now() + 1000 * query.overlapSeconds) };
        await change(tenant, id, [{ $set: { former, secret: secrets.seal(secret) } }]);
        return { id, secret };
      },
    }),
  ];
}
