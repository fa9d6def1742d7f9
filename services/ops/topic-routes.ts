import { z } from 'zod';
import type { Client, ReadEvent } from '../../sdk/index.ts';
import { type Caller, type Gate, tenantOf } from '../base/http/caller.ts';
import { found } from '../base/http/problem.ts';
import { Reply } from '../base/http/reply.ts';
import { route, type Route } from '../base/http/route.ts';
import { instant, pageOf, paging } from '../base/http/shapes.ts';

export const topicReport = z.object({
  name: z.string(),
  partitions: z.int(),
  records: z.int(),
  written: z.int(),
});

const params = z.object({ topic: z.string() });
const filters = z.object({
  tenant: z.string().optional(),
  key: z.string().optional().describe('The whole key; with a tenant, the part after "tenant/".'),
  until: instant.optional(),
});
const query = filters.extend({
  since: instant.optional(),
  last: z.coerce
    .number()
    .int()
    .min(0)
    .optional()
    .describe("Only this many of each partition's newest records."),
  limit: z.coerce.number().int().min(1).optional(),
  follow: z.stringbool().default(false),
});

const show = ({ receivedAt, ...rest }: ReadEvent<unknown>): object => ({
  receivedAt: new Date(receivedAt),
  ...rest,
});

export type IsErased = (topic: string, read: ReadEvent<unknown>) => boolean;

async function* lines(
  batches: AsyncIterable<ReadEvent<unknown>[]>,
  isShown: (read: ReadEvent<unknown>) => boolean,
  limit = Infinity,
): AsyncGenerator<string> {
  for await (const batch of batches) {
    const shown = batch.filter(isShown).slice(0, limit).map(show);
    yield shown.map((each) => `${JSON.stringify(each)}\n`).join('');
    if ((limit -= shown.length) === 0) return;
  }
}

export function topicRoutes(client: Client, gate: Gate, isErased: IsErased): Route[] {
  async function filterOf(caller: Caller, topic: string, { tenant, key, until }: z.infer<typeof filters>) {
    const names = (await (await client.admin()).topics()).map(({ name }) => name);
    found(
      names.find((name) => name === topic),
      `topic ${topic}. The topics are: ${names.join(', ')}`,
    );
    const keyPrefix = tenant === undefined ? '' : `${await tenantOf(caller, tenant, gate)}/`;
    return {
      keyPrefix,
      key: key === undefined || key.startsWith(keyPrefix) ? key : keyPrefix + key,
      until: until === undefined ? undefined : new Date(until),
    };
  }

  return [
    route({
      method: 'GET',
      path: '/v1/ops/topics',
      summary: 'List the topics',
      access: 'admin',
      answer: pageOf(topicReport),
      handle: async () => ({ items: await (await client.admin()).topics(), next: null }),
    }),
    route({
      method: 'GET',
      path: '/v1/ops/topics/{topic}/events',
      summary: "Stream a topic's decoded events, one JSON object a line",
      access: 'admin',
      params,
      query,
      answer: ['application/x-ndjson'],
      async handle({ caller, params: { topic }, query, gone }) {
        const { since, last, limit, follow } = query;
        const events = client.read(topic, {
          ...(await filterOf(caller, topic, query)),
          from: since === undefined ? 'earliest' : new Date(since),
          last,
          follow,
          signal: gone(),
        });
        return new Reply(
          200,
          lines(events, (read) => !isErased(topic, read), limit),
          { 'content-type': 'application/x-ndjson' },
        );
      },
    }),
    route({
      method: 'GET',
      path: '/v1/ops/topics/{topic}/records',
      summary: "List a topic's decoded records, newest first",
      access: 'admin',
      params,
      query: filters.extend(paging),
      answer: pageOf(
        z.object({
          partition: z.int(),
          offset: z.int(),
          key: z.string().nullable(),
          receivedAt: z.iso.datetime(),
          event: z.unknown().optional(),
          error: z.string().optional().describe('Why it cannot be decoded.'),
        }),
      ),
      async handle({ caller, params: { topic }, query }) {
        const options = { ...query, ...(await filterOf(caller, topic, query)) };
        const { items, next } = await (await client.admin()).browse(topic, options);
        return { items: items.filter((read) => !isErased(topic, read)).map(show), next };
      },
    }),
  ];
}
