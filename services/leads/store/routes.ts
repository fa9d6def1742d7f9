import type { Db } from 'mongodb';
import { z } from 'zod';
import { found } from '../../base/http/problem.ts';
import { Reply } from '../../base/http/reply.ts';
import { type Request, route, type Route } from '../../base/http/route.ts';
import { idParams, pageOf, paging } from '../../base/http/shapes.ts';
import { newestFirst } from '../../base/newest-first.ts';
import { showLead } from '../lead.ts';
import type { Sources } from '../sources/store.ts';
import { type Onward, trailOf, trailShape } from '../trail.ts';
import { leadsOf, STATUSES, type StoredLead, toLead } from './documents.ts';
import { leadsCsv } from './export.ts';
import { searchFilter, searchShape, visibleTo } from './search.ts';
import { leadShape } from './shape.ts';

const reading = { method: 'GET', access: 'read', forDealers: true } as const;

const show = (stored: StoredLead): object => ({ ...showLead(toLead(stored)), status: stored.status });

export function leadRoutes(db: Db, sources: Sources, onward: Onward): Route[] {
  const leads = leadsOf(db);
  const read = async ({
    tenant,
    caller,
    params,
  }: Request<{ id: string }, unknown, unknown>): Promise<StoredLead> =>
    found(await leads.findOne({ _id: params.id, ...visibleTo(tenant, caller) }), `lead ${params.id}`);

  return [
    route({
      ...reading,
      path: '/v1/leads',
      summary: 'List or search the leads, newest first',
      query: searchShape.extend(paging),
      answer: pageOf(leadShape.omit({ raw: true })),
      handle: async (request) =>
        newestFirst(leads, await searchFilter(sources, request), 'receivedAt', request.query, show, {
          raw: 0,
        }),
    }),
    route({
      ...reading,
      path: '/v1/leads/export',
      summary: 'Export the leads that match as CSV',
      query: searchShape,
      answer: ['text/csv'],
      handle: async (request) =>
        Reply.download(
          'leads.csv',
          'text/csv; charset=utf-8',
          leadsCsv(db, await searchFilter(sources, request)),
        ),
    }),
    route({
      ...reading,
      path: '/v1/leads/{id}',
      summary: 'Read a lead, with the body in which it came',
      params: idParams,
      answer: leadShape,
      handle: async (request) => show(await read(request)),
    }),
    route({
      ...reading,
      path: '/v1/leads/{id}/trail',
      summary: "Follow a lead from its receipt to each partner and the dealer's notice",
      params: idParams,
      answer: trailShape,
      handle: async (request) => trailOf(await read(request), request.caller, onward),
    }),
    route({
      method: 'PATCH',
      path: '/v1/leads/{id}',
      summary: "Set a lead's status",
      access: 'manage',
      params: idParams,
      body: z.strictObject({ status: z.enum(STATUSES) }),
      answer: leadShape,
      async handle({ tenant, params: { id }, body }) {
        const changed = await leads.findOneAndUpdate(
          { _id: id, tenant },
          { $set: body },
          { returnDocument: 'after' },
        );
        return show(found(changed, `lead ${id}`));
      },
    }),
  ];
}
