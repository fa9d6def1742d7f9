import type { Db } from 'mongodb';
import { z } from 'zod';
import { found, HttpError } from '../../base/http/problem.ts';
import { Reply } from '../../base/http/reply.ts';
import { type Request, route, type Route } from '../../base/http/route.ts';
import { after, idParams, paging, text, toPage } from '../../base/http/shapes.ts';
import type { FindTenant } from '../../base/job.ts';
import { dealerFor, forDealers } from '../dealers/routes.ts';
import { dealersOf, keyOf } from '../dealers/store.ts';
import type { Viewpoint } from './benchmark.ts';
import { statsCsv } from './csv.ts';
import { DAY_MS, dateOf, dayOf, type Period } from './days.ts';
import { sumOver } from './figures.ts';
import { adReport, counts, readDealer, reportAds, reportDays, shownDays } from './report.ts';

const DEFAULT_DAYS = 30;
const MAX_DAYS = 731;

const day = z.iso.date('must be a date such as 2027-01-31').transform((date) => Date.parse(date) / DAY_MS);
const period = {
  from: day.optional().describe(`Default: so that the period has ${DEFAULT_DAYS} days.`),
  to: day.optional().describe("Included. Default: today, in the tenant's zone."),
};
const heading = { dealer: z.string(), from: z.iso.date(), to: z.iso.date(), days: shownDays };

const headingOf = ({ dealer, period }: Viewpoint): object => ({
  dealer,
  from: dateOf(period.from),
  to: dateOf(period.to),
});

export function statsRoutes(db: Db, findTenant: FindTenant): Route[] {
  async function viewpointOf(request: Request<{ id: string }, Partial<Period>, unknown>): Promise<Viewpoint> {
    const { tenant, caller, params, query } = request;
    const dealer = dealerFor(caller, params.id);
    const to = query.to ?? dayOf(Date.now(), (await findTenant(tenant))!.timezone);
    const from = query.from ?? to - DEFAULT_DAYS + 1;
    if (from > to) throw new HttpError(400, `from: must not be after ${dateOf(to)}.`);
    if (to - from >= MAX_DAYS) throw new HttpError(400, `A period has at most ${MAX_DAYS} days.`);
    const own = await readDealer(db, tenant, dealer);
    if (own.length === 0)
      found(await dealersOf(db).findOne({ _id: keyOf(tenant, dealer) }), `dealer ${dealer}`);
    return { tenant, dealer, period: { from, to }, own };
  }

  return [
    route({
      ...forDealers,
      path: '/v1/dealers/{id}/stats',
      summary: "A dealer's views and leads by day, and each ad with its benchmark",
      params: idParams,
      query: z.object({ ...period, ...paging }),
      answer: z.object({ ...heading, ...counts, items: z.array(adReport), next: z.string().nullable() }),
      async handle(request) {
        const start = after(request.query) ?? '';
        const from = await viewpointOf(request);
        const { own, period } = from;
        const rest = own.filter(({ id }) => id > start);
        const { items, next } = toPage(
          rest,
          request.query.limit,
          ({ id }) => id,
          (ad) => ad,
        );
        return {
          ...headingOf(from),
          views: own.reduce((sum, { views }) => sum + sumOver(views, period), 0),
          leads: own.reduce((sum, { leads }) => sum + sumOver(leads, period), 0),
          days: reportDays(own, period),
          items: await reportAds(db, from, items),
          next,
        };
      },
    }),
    route({
      ...forDealers,
      path: '/v1/dealers/{id}/ads/{ad}/stats',
      summary: "An ad's views and leads by day, with its benchmark",
      params: idParams.extend({ ad: text(400) }),
      query: z.object(period),
      answer: adReport.extend(heading),
      async handle(request) {
        const from = await viewpointOf(request);
        const { ad: id } = request.params;
        const ads = [
          found(
            from.own.find((ad) => ad.id === id),
            `ad ${id}`,
          ),
        ];
        const [report] = await reportAds(db, from, ads);
        return { ...headingOf(from), ...report, days: reportDays(ads, from.period) };
      },
    }),
    route({
      ...forDealers,
      path: '/v1/dealers/{id}/stats.csv',
      summary: "A dealer's statistics as CSV, with a row for each ad, or for each ad and day",
      params: idParams,
      query: z.object({ ...period, by: z.enum(['ad', 'day']).default('ad') }),
      answer: ['text/csv'],
      async handle(request) {
        const csv = statsCsv(db, await viewpointOf(request), request.query.by);
        return Reply.download('statistics.csv', 'text/csv; charset=utf-8', csv);
      },
    }),
  ];
}
