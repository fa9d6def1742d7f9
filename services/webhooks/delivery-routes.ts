import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { topics } from '../../sdk/index.ts';
import { found, HttpError } from '../base/http/problem.ts';
import { route, type Route } from '../base/http/route.ts';
import { idParams, instant, pageOf, paging, text } from '../base/http/shapes.ts';
import { newId } from '../base/ids.ts';
import type { Platform } from '../base/job.ts';
import type { Lookup } from '../base/lookup.ts';
import { startingWith } from '../base/mongo.ts';
import { newestFirst } from '../base/newest-first.ts';
import { attemptShape, attemptsOf, showAttempt } from './attempts.ts';
import { eventKey, eventsOf, roundFor, toWebhook } from './events.ts';
import type { Destination } from './partners.ts';
import { post, resultShape } from './post.ts';

const MAX_RESENT = 100_000;
const RESENT_AT_ONCE = 500;

const selection = z.union(
  [z.strictObject({ subject: text(400) }), z.strictObject({ from: instant, to: instant })],
  'give either subject, or from and to as ISO 8601 times',
);

export function deliveryRoutes({ db, outbound, producer }: Platform, known: Lookup<Destination>): Route[] {
  async function partnerOf(tenant: string, id: string): Promise<Destination> {
    known.forget(id);
    const partner = await known.get(id);
    return found(partner?.tenant === tenant && !partner.deletedAt ? partner : undefined, `partner ${id}`);
  }

  async function resend(
    tenant: string,
    partner: string,
    which: z.infer<typeof selection>,
    round: number,
  ): Promise<number> {
    if ('from' in which && which.from >= which.to) throw new HttpError(422, 'from must be before to.');
    const filter = {
      ...('subject' in which
        ? { _id: eventKey(tenant, which.subject) }
        : { tenant, at: { $gte: which.from, $lt: which.to } }),
      partners: partner,
      erased: { $exists: false },
    };
    const count = await eventsOf(db).countDocuments(filter, { limit: MAX_RESENT + 1 });
    if (count > MAX_RESENT)
      throw new HttpError(422, `The range has over ${MAX_RESENT} deliveries; send it in parts.`);
    if (count === 0 && 'subject' in which)
      throw new HttpError(404, `This partner has no delivery of ${which.subject}.`);

    const events = eventsOf(db).find(filter, { batchSize: RESENT_AT_ONCE });
    for await (const first of events) {
      const part = [first, ...events.readBufferedDocuments()];
      await Promise.all(
        part.map((event) => producer.send(topics.webhooks, toWebhook(event, partner, round))),
      );
    }
    return count;
  }

  return [
    route({
      method: 'POST',
      path: '/v1/partners/{id}/test',
      summary: 'Send a test delivery now, and show how it went',
      access: 'manage',
      params: idParams,
      answer: resultShape,
      async handle({ tenant, params }) {
        const test = {
          id: newId('msg'),
          type: 'test',
          payload: JSON.stringify({ type: 'test', test: true }),
        };
        return resultShape.parse(await post(outbound, await partnerOf(tenant, params.id), test));
      },
    }),
    route({
      method: 'GET',
      path: '/v1/partners/{id}/attempts',
      summary: "List a partner's attempts, newest first",
      access: 'read',
      params: idParams,
      query: z.object({ ...paging, subject: text(400).optional() }),
      answer: pageOf(attemptShape),
      async handle({ tenant, params, query }) {
        const { _id: partner } = await partnerOf(tenant, params.id);
        const filter = query.subject
          ? { _id: startingWith(`${eventKey(tenant, query.subject)}/${partner}/`) }
          : { partner };
        return newestFirst(attemptsOf(db), filter, 'at', query, showAttempt);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/partners/{id}/resend',
      summary: 'Send one delivery, or those of a time range, again',
      access: 'manage',
      params: idParams,
      body: selection,
      status: 202,
      idempotent: 'derived',
      answer: z.object({ deliveries: z.int() }),
      async handle({ tenant, params, body, idempotencyKey = randomUUID() }) {
        const { _id } = await partnerOf(tenant, params.id);
        return { deliveries: await resend(tenant, _id, body, roundFor(idempotencyKey)) };
      },
    }),
  ];
}
