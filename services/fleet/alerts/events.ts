import type { Collection, Db } from 'mongodb';
import { z } from 'zod';
import type { FleetEvent } from '../../../sdk/index.ts';
import { route, type Route } from '../../base/http/route.ts';
import { isoTime, pageOf, paging } from '../../base/http/shapes.ts';
import { newestFirst } from '../../base/newest-first.ts';
import { piecesOf } from '../../base/pieces.ts';
import { geofenceLabel } from '../movement/answers.ts';
import { EVENT_TYPES } from '../movement/news.ts';
import type { Alert, Alerted } from './decide.ts';
import { summarise } from './wording.ts';

const alertShape = z.object({
  rule: z.string(),
  name: z.string(),
  message: z.string().optional().describe('The id of the message that it sent.'),
  smsCapped: z.literal(true).optional(),
});

export type AlertRecord = z.infer<typeof alertShape>;

/** An event that has been dealt with. While it is here, the same event leads to nothing more. */
export interface StoredEvent extends Omit<FleetEvent, 'at'> {
  _id: string;
  at: Date;
  /** As it was then. */
  truckName?: string;
  alerted: boolean;
  alerts: AlertRecord[];
  expiresAt: Date;
}

const measure = z.number().nullable();
const eventShape = z.object({
  id: z.string(),
  truck: z.string(),
  truckName: z.string().optional(),
  type: z.enum(EVENT_TYPES),
  at: isoTime,
  summary: z.string(),
  lat: measure,
  lon: measure,
  ...geofenceLabel,
  seconds: measure,
  distance: measure,
  speed: measure,
  alerts: z.array(alertShape),
});

const TRUCKS_PER_QUERY = 200;

export const eventsOf = (db: Db): Collection<StoredEvent> => db.collection('fleetEvents');

export const eventKey = ({ tenant, id }: FleetEvent): string => `${tenant}/${id}`;

export function showEvent(stored: StoredEvent): object {
  const { _id, tenant, rule, alerted, expiresAt, ...shown } = stored;
  return { ...shown, summary: summarise({ ...stored, at: stored.at.getTime() }, stored.truckName) };
}

/** The stored alerts that are near enough in time to hold any of these back. */
export async function alertedAround(db: Db, alerts: Alert[]): Promise<Alerted[]> {
  const spans = new Map<string, { tenant: string; truck: string; from: number; to: number }>();
  for (const { event, rule } of alerts) {
    const { tenant, truck, at } = event;
    const [key, reach] = [`${tenant}/${truck}`, rule.cooldownSeconds * 1000];
    const { from = at, to = at } = spans.get(key) ?? {};
    spans.set(key, { tenant, truck, from: Math.min(from, at - reach), to: Math.max(to, at + reach) });
  }
  const filters = [...spans.values()].map(({ from, to, ...truck }) => ({
    ...truck,
    alerted: true,
    at: { $gt: new Date(from), $lt: new Date(to) },
  }));
  const alerted: Alerted[] = [];
  for (const $or of piecesOf(filters, TRUCKS_PER_QUERY)) {
    for await (const event of eventsOf(db).find({ $or }))
      alerted.push({ ...event, at: event.at.getTime(), rules: event.alerts.map(({ rule }) => rule) });
  }
  return alerted;
}

export const eventsRoute = (db: Db): Route =>
  route({
    method: 'GET',
    path: '/v1/fleet-events',
    summary: "List the fleet's events, newest first",
    access: 'read',
    query: z.object({
      truck: z.string().optional(),
      alerted: z.stringbool().optional().describe('Only those that raised an alert, or only the others.'),
      ...paging,
    }),
    answer: pageOf(eventShape),
    handle({ tenant, query }) {
      const alerted = { $in: query.alerted === undefined ? [false, true] : [query.alerted] };
      const filter = { tenant, alerted, ...(query.truck !== undefined && { truck: query.truck }) };
      return newestFirst(eventsOf(db), filter, 'at', query, showEvent);
    },
  });
