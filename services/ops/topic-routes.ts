import { z } from 'zod';
import type { Client, ReadEvent } from '../../sdk/index.ts';
import { type Gate, tenantOf } from '../base/http/caller.ts';
import { found } from '../base/http/problem.ts';
import { Reply } from '../base/http/reply.ts';
import { route, type Route } from '../base/http/route.ts';
import { instant, pageOf } from '../base/http/shapes.ts';

const query = z.object({
  tenant: z.string().optional(),
  key: z.string().optional().describe('The whole key; with a tenant, the part after "tenant/".'),
  since: instant.optional(),
  until: instant.optional(),
  last: z.coerce
    .number()
    .int()
    .min(0)
    .optional()
    .describe("Only this many of each partition's newest records."),
  limit: z.coerce.number().int().min(1).optional(),
  follow: z.stringbool().default(false),
});

async function* lines(
  batches: AsyncIterable<ReadEvent<unknown>[]>,
  limit = Infinity,
): AsyncGenerator<string> {
  for await (const batch of batches) {
    const shown = batch
      .slice(0, limit)
      .map(({ receivedAt, ...rest }) => ({ receivedAt: new Date(receivedAt), ...rest }));
    yield shown.map((each) => `${JSON.stringify(each)}\n`).join('');
    if ((limit -= shown.length) === 0) return;
  }
}

export function topicRoutes(client: Client, gate: Gate): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/ops/topics',
      summary: 'List the topics',
      access: 'admin',
      answer: pageOf(z.object({ name: z.string(), partitions: z.int(), records: z.int(), written: z.int() })),
      handle: async () => ({ items: await (await client.admin()).topics(), next: null }),
    }),
    route({
      method: 'GET',
      path: '/v1/ops/topics/{topic}/events',
      summary: "Stream a topic's decoded events, one JSON object a line",
      access: 'admin',
      params: z.object({ topic: z.string() }),
      query,
      answer: ['application/x-ndjson'],
      async handle({
        caller,
        params: { topic },
        query: { tenant, key, since, until, last, limit, follow },
        gone,
      }) {
        const names = (await (await client.admin()).topics()).map(({ name }) => name);
        found(
          names.find((name) => name === topic),
          `topic ${topic}. The topics are: ${names.join(', ')}`,
        );
        const keyPrefix = tenant === undefined ? '' : `${await tenantOf(caller, tenant, gate)}/`;
        const events = client.read(topic, {
          from: since === undefined ? 'earliest' : new Date(since),
          until: until === undefined ? undefined : new Date(until),
          key: key === undefined || key.startsWith(keyPrefix) ? key : keyPrefix + key,
          keyPrefix,
          last,
          follow,
          signal: gone(),
        });
        return new Reply(200, lines(events, limit), { 'content-type': 'application/x-ndjson' });
      },
    }),
  ];
}
