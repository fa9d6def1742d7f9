import type { Db } from 'mongodb';
import { z } from 'zod';
import type { Caller } from '../../base/http/caller.ts';
import { found, HttpError } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { after, idParams, pageOf, type Paging, paging, toPage } from '../../base/http/shapes.ts';
import { startingWith } from '../../base/mongo.ts';
import { searchFor, searchText } from '../../base/prefix-search.ts';
import { dealerId, shownAd, shownDealer } from './shapes.ts';
import { type Ad, adsOf, type Dealer, dealersOf, keyOf } from './store.ts';

export const forDealers = { method: 'GET', access: 'read', forDealers: true } as const;

/** The dealer that a request names, or else the one that its key is limited to. */
export function dealerFor<Named extends string | undefined>(caller: Caller, named: Named): string | Named {
  if (caller.dealer && (named ?? caller.dealer) !== caller.dealer)
    throw new HttpError(403, 'This key is for another dealer.');
  return caller.dealer ?? named;
}

const showDealer = ({ id, name, email }: Dealer): z.infer<typeof shownDealer> => ({ id, name, email });
const showAd = ({ id, dealer, details }: Ad): z.infer<typeof shownAd> => ({ id, dealer, ...details });

const idsAfter = (tenant: string, query: Paging): { $gt: string; $lt: string } => ({
  $gt: keyOf(tenant, after(query) ?? ''),
  $lt: startingWith(keyOf(tenant, '')).$lt,
});

export const dealerRoutes = (db: Db): Route[] => [
  route({
    ...forDealers,
    path: '/v1/dealers',
    summary: 'List the dealers, by id',
    query: z.object({
      ...paging,
      search: searchText.describe('The start of an id, an email or a word of the name, in any case.'),
    }),
    answer: pageOf(shownDealer),
    async handle({ tenant, caller: { dealer }, query }) {
      const _id = { ...idsAfter(tenant, query), ...(dealer && { $eq: keyOf(tenant, dealer) }) };
      const { search, limit } = query;
      const rows = search
        ? searchFor(dealersOf(db), tenant, search, { ids: _id }, limit + 1)
        : dealersOf(db)
            .find({ _id }, { sort: { _id: 1 }, limit: limit + 1 })
            .toArray();
      return toPage(await rows, limit, ({ id }) => id, showDealer);
    },
  }),
  route({
    ...forDealers,
    path: '/v1/dealers/{id}',
    summary: 'Read a dealer',
    params: idParams,
    answer: shownDealer,
    async handle({ tenant, caller, params: { id } }) {
      const _id = keyOf(tenant, dealerFor(caller, id));
      return showDealer(found(await dealersOf(db).findOne({ _id }), `dealer ${id}`));
    },
  }),
  route({
    ...forDealers,
    path: '/v1/ads',
    summary: 'List the ads, by id',
    query: z.object({ ...paging, dealer: dealerId.optional() }),
    answer: pageOf(shownAd),
    async handle({ tenant, caller, query }) {
      const dealer = dealerFor(caller, query.dealer);
      const filter = { _id: idsAfter(tenant, query), ...(dealer && { tenant, dealer }) };
      const rows = adsOf(db).find(filter, { sort: { _id: 1 }, limit: query.limit + 1 });
      return toPage(await rows.toArray(), query.limit, ({ id }) => id, showAd);
    },
  }),
  route({
    ...forDealers,
    path: '/v1/ads/{id}',
    summary: 'Read an ad',
    params: idParams,
    answer: shownAd,
    async handle({ tenant, caller: { dealer }, params: { id } }) {
      const ad = await adsOf(db).findOne({ _id: keyOf(tenant, id), ...(dealer && { dealer }) });
      return showAd(found(ad, `ad ${id}`));
    },
  }),
];
