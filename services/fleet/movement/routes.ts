import { DateTime } from 'luxon';
import type { Db } from 'mongodb';
import { z } from 'zod';
import { found } from '../../base/http/problem.ts';
import { Reply } from '../../base/http/reply.ts';
import { route, type Route } from '../../base/http/route.ts';
import { after, idParams, instant, pageOf, paging, toPage } from '../../base/http/shapes.ts';
import type { FindTenant } from '../../base/job.ts';
import { startingWith } from '../../base/mongo.ts';
import type { Fences } from '../geofences/fences.ts';
import { truckKey } from '../history/documents.ts';
import { type FindWatches, UNWATCHED } from '../watches.ts';
import { type Show, showStop, showTrip, showVisit, stopShape, tripShape, visitShape } from './answers.ts';
import { distanceByDay } from './days.ts';
import { trackersOf } from './documents.ts';
import type { Episode, Moment } from './episode.ts';
import { STOP_MS } from './motion.ts';
import { episodesIn, rangeOf, sortKey, type Subject } from './replay.ts';
import { tripReport } from './trip-report.ts';

const range = { from: instant.optional(), to: instant.optional() };
const date = z.iso.date('must be a date such as 2027-01-31').optional();
const inOrder = ({ from, to }: { from?: number | string; to?: number | string }): boolean =>
  from === undefined || to === undefined || from <= to;
const BACKWARDS = 'from is after to';

// A truck's first fix begins a stop, however soon it drives off.
const counts = ({ kind, start, end }: Episode, last: Moment): boolean =>
  kind !== 'stop' || (end ?? last).at - start.at >= STOP_MS;

export function movementRoutes(db: Db, findTenant: FindTenant, findWatches: FindWatches): Route[] {
  const zoneOf = async (tenant: string): Promise<string> =>
    found(await findTenant(tenant), 'such tenant').timezone;
  const fencesOf = async (tenant: string): Promise<Fences> =>
    (await findWatches([tenant])).get(tenant)!.fences;

  async function subjectOf(tenant: string, truck: string): Promise<Subject> {
    const tracker = await trackersOf(db).findOne({ _id: truckKey(tenant, truck) });
    return { db, tracker: found(tracker, `truck ${JSON.stringify(truck)}`), watch: UNWATCHED };
  }

  const list = <Shape extends z.ZodType>(kind: Episode['kind'], shape: Shape, show: Show<Shape>): Route =>
    route({
      method: 'GET',
      path: `/v1/trucks/{id}/${kind}s`,
      summary: `List a truck's ${kind === 'visit' ? 'geofence ' : ''}${kind}s, oldest first; by default its last week`,
      access: 'read',
      params: idParams,
      query: z.object({ ...range, ...paging }).refine(inOrder, BACKWARDS),
      answer: pageOf(shape),
      async handle({ tenant, params, query }) {
        const [subject, fences] = await Promise.all([subjectOf(tenant, params.id), fencesOf(tenant)]);
        if (kind === 'visit') subject.watch = { fences, rules: [] };
        const cursor = after(query, /^\d{15} /) ?? '';
        const { from, to } = rangeOf(subject, query);
        const { episodes, last } = await episodesIn(
          subject,
          { from: Math.max(from, Number(cursor.slice(0, 15))), to },
          (each, last) => each.kind === kind && counts(each, last) && sortKey(each) > cursor,
          query.limit + 1,
        );
        return toPage(episodes, query.limit, sortKey, (each) => show(each, last, fences));
      },
    });

  return [
    list('trip', tripShape, showTrip),
    list('stop', stopShape, showStop),
    list('visit', visitShape, showVisit),
    route({
      method: 'GET',
      path: '/v1/trucks/{id}/days',
      summary: "List a truck's distance by day in the tenant's time zone; by default its last week",
      access: 'read',
      params: idParams,
      query: z.object({ from: date, to: date, ...paging }).refine(inOrder, BACKWARDS),
      answer: pageOf(z.object({ date: z.iso.date(), distance: z.int().describe('Metres.') })),
      async handle({ tenant, params, query }) {
        const [subject, zone] = await Promise.all([subjectOf(tenant, params.id), zoneOf(tenant)]);
        const day = (iso: string): DateTime => DateTime.fromISO(iso, { zone });
        const cursor = after(query, z.regexes.date);
        const last = query.to ? day(query.to) : DateTime.fromMillis(subject.tracker.now.after, { zone });
        const first = cursor
          ? day(cursor).plus({ days: 1 })
          : query.from
            ? day(query.from)
            : last.minus({ days: 6 });
        const [from, to] = [first.startOf('day').toMillis(), last.endOf('day').toMillis()];
        const days = await distanceByDay(subject, zone, from, to, query.limit + 1);
        return toPage(
          days,
          query.limit,
          (each) => each.date,
          (each) => each,
        );
      },
    }),
    route({
      method: 'GET',
      path: '/v1/reports/trips',
      summary: "Download the trips of all trucks, or of one, as CSV; by default each truck's last week",
      access: 'read',
      query: z.object({ ...range, truck: z.string().optional() }).refine(inOrder, BACKWARDS),
      answer: ['text/csv'],
      async handle({ tenant, query }) {
        const [fences, zone] = await Promise.all([fencesOf(tenant), zoneOf(tenant)]);
        const subjects =
          query.truck === undefined
            ? trackersOf(db)
                .find({ _id: startingWith(`${tenant}/`) }, { sort: { _id: 1 }, batchSize: 100 })
                .map((tracker) => ({ db, tracker, watch: UNWATCHED }))
            : [await subjectOf(tenant, query.truck)];
        return Reply.download(
          'trips.csv',
          'text/csv; charset=utf-8',
          tripReport(subjects, query, fences, zone),
        );
      },
    }),
  ];
}
