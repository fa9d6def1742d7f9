import { z } from 'zod';
import {
  type AdStatsInput,
  InvalidEventError,
  type KafkaProducer,
  type Rejection,
  topics,
} from '../../../sdk/index.ts';
import { acceptance, reject } from '../../base/http/acceptance.ts';
import { route, type Route } from '../../base/http/route.ts';
import { instant, invalid, rejections } from '../../base/http/shapes.ts';
import { derivedId } from '../../base/ids.ts';
import type { Entrance } from '../../base/job.ts';
import { adId, dealerId } from '../dealers/shapes.ts';
import { DAY_MS } from './days.ts';
import type { Total } from './write.ts';

const AHEAD_MS = 300_000;
const BEHIND_MS = 5 * 366 * DAY_MS;

export const totalShape = z.object({
  dealer: dealerId,
  ad: adId,
  views: z.int().min(0).max(1e10).describe('The running total.'),
});
const postedTotal = totalShape.extend({ at: instant.optional().describe('Default: the time of receipt.') });

/** Why a total cannot be taken, if so. A wrong clock would add years to an ad's days online. */
export function refuseTotal(total: Total, receivedAt: number): string | undefined {
  const { error } = totalShape.safeParse(total);
  if (error) return invalid(422, error).message;
  if (Number.isNaN(total.at)) return 'at: must be the time at which the counter was read';
  if (total.at > receivedAt + AHEAD_MS) return 'at: is more than five minutes ahead';
  if (total.at < receivedAt - BEHIND_MS) return 'at: is more than five years ago';
  return undefined;
}

export async function publishTotals(producer: KafkaProducer, tenant: string, totals: Total[]): Promise<void> {
  const events = totals.map(({ dealer, ad, at, views }) => ({
    id: derivedId('views', tenant, dealer, ad, at, views),
    ...{ tenant, dealer, ad, at, views },
  }));
  for (const outcome of await producer.sendAll(topics.adStats, events))
    if (outcome instanceof Error) throw outcome;
}

export const totalsRoute = (producer: KafkaProducer): Route =>
  route({
    method: 'POST',
    path: '/v1/ad-stats',
    summary: "Send an ad's running total of views, or a list of them",
    access: 'send',
    body: z.union([postedTotal, z.array(postedTotal)]),
    unchecked: 'json',
    status: 202,
    answer: z.object({ accepted: z.int(), rejected: rejections }),
    // A late repeat of a total without a time would look like a restart.
    idempotent: 'stored',
    async handle({ body, tenant }) {
      const given: unknown[] = Array.isArray(body) ? body : [body];
      const now = Date.now();
      const rejected: Rejection[] = [];
      const totals: Total[] = [];
      for (const [index, item] of given.entries()) {
        const { data, error } = postedTotal.safeParse(item);
        const total = data && { ...data, at: data.at ?? now };
        const reason = error ? invalid(422, error).message : refuseTotal(total!, now);
        if (reason) reject(rejected, index, reason);
        else totals.push(total!);
      }
      const answer = acceptance(given.length, rejected);
      await publishTotals(producer, tenant, totals);
      return answer;
    },
  });

export const totalsEntrance: Entrance<AdStatsInput> = {
  topic: topics.adStats,
  admit(event) {
    const refusal = refuseTotal({ ...event, at: new Date(event.at).getTime() }, Date.now());
    if (refusal) throw new InvalidEventError(refusal);
    return event;
  },
};
