import type { Collection, Db } from 'mongodb';
import { z } from 'zod';
import { findById } from '../../base/find-by-id.ts';
import { found } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { after, pageOf, paging, text, toPage } from '../../base/http/shapes.ts';
import { Lookup } from '../../base/lookup.ts';
import { startingWith } from '../../base/mongo.ts';

export interface Suppressions {
  has(tenant: string, address: string): Promise<boolean>;
  add(tenant: string, address: string, answer: string): Promise<void>;
  routes: Route[];
}

export const suppressionsOf = (db: Db): Collection<{ _id: string; answer: string; at: Date }> =>
  db.collection('suppressions');

export const suppressionKey = (tenant: string, address: string): string =>
  `${tenant}/${address.toLowerCase()}`;

/** Email addresses and phone numbers that bounced hard. Trying them again would cost the sender's good name. */
export function createSuppressions(db: Db): Suppressions {
  const suppressions = suppressionsOf(db);
  const find = findById(suppressions, { _id: 1 });
  // Most tenants have none, which spares each of their deliveries a look-up.
  const hasAny = new Lookup(
    async (tenant) => (await suppressions.findOne({ _id: startingWith(`${tenant}/`) })) !== null,
  );

  return {
    has: async (tenant, address) =>
      (await hasAny.get(tenant))! && (await find(suppressionKey(tenant, address))) !== undefined,
    async add(tenant, address, answer) {
      await suppressions.updateOne(
        { _id: suppressionKey(tenant, address) },
        { $set: { answer, at: new Date() } },
        { upsert: true },
      );
      hasAny.forget(tenant);
    },
    routes: [
      route({
        method: 'GET',
        path: '/v1/suppressions',
        summary: 'List the addresses that get nothing after a hard bounce',
        access: 'read',
        query: z.object(paging),
        answer: pageOf(z.object({ address: z.string(), answer: z.string(), at: z.string() })),
        async handle({ tenant, query }) {
          const range = { ...startingWith(`${tenant}/`), $gt: suppressionKey(tenant, after(query) ?? '') };
          const rows = await suppressions
            .find({ _id: range }, { sort: { _id: 1 }, limit: query.limit + 1 })
            .toArray();
          const items = rows.map(({ _id, ...rest }) => ({ address: _id.slice(tenant.length + 1), ...rest }));
          return toPage(
            items,
            query.limit,
            ({ address }) => address,
            (item) => item,
          );
        },
      }),
      route({
        method: 'DELETE',
        path: '/v1/suppressions/{address}',
        summary: 'Let an address get messages again',
        access: 'manage',
        params: z.object({ address: text(254) }),
        async handle({ tenant, params: { address } }) {
          found(
            await suppressions.findOneAndDelete({ _id: suppressionKey(tenant, address) }),
            `suppression of ${address}`,
          );
        },
      }),
    ],
  };
}
