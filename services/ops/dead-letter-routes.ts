import { z } from 'zod';
import type { Client } from '../../sdk/index.ts';
import { found } from '../base/http/problem.ts';
import { route, type Route } from '../base/http/route.ts';
import { instant, pageOf, paging } from '../base/http/shapes.ts';
import { groupParams } from './group-routes.ts';

const filters = { error: z.string().min(1).optional(), since: instant.optional(), until: instant.optional() };

const choice = z
  .strictObject({
    ...filters,
    ids: z.array(z.string()).min(1).optional(),
    all: z.boolean().optional(),
    dryRun: z.boolean().default(false),
  })
  .refine(
    ({ all, ids, error, since, until }) => all || (ids ?? error ?? since ?? until) !== undefined,
    'choose dead letters with ids, error, since, until or all',
  );

const deadLetter = z.looseObject({
  id: z.string(),
  error: z.string(),
  attempts: z.int(),
  value: z.unknown(),
  bytes: z.string().nullable(),
});
const tally = z.looseObject({
  count: z.int(),
  causes: z.array(z.object({ cause: z.string(), count: z.int() })),
});

export function deadLetterRoutes({ admin }: Client): Route[] {
  const ofGroup = { access: 'admin', params: groupParams } as const;
  const action = (name: 'replay' | 'discard', summary: string): Route =>
    route({
      ...ofGroup,
      method: 'POST',
      path: `/v1/ops/groups/{group}/${name}`,
      summary,
      body: choice,
      answer: tally,
      async handle({ params, body }) {
        const { deadLetters } = await admin();
        return {
          ...(await deadLetters[body.dryRun ? 'count' : name](params.group, body)),
          dryRun: body.dryRun,
        };
      },
    });

  return [
    route({
      ...ofGroup,
      method: 'GET',
      path: '/v1/ops/groups/{group}/dead-letters',
      summary: "List a group's dead letters, decoded, oldest first",
      query: z.object({ ...filters, ...paging }),
      answer: pageOf(deadLetter),
      handle: async ({ params, query }) => (await admin()).deadLetters.list(params.group, query, query),
    }),
    route({
      method: 'GET',
      path: '/v1/ops/groups/{group}/dead-letters/{id}',
      summary: 'Read one dead letter',
      access: 'admin',
      params: groupParams.extend({ id: z.string() }),
      answer: deadLetter,
      async handle({ params: { group, id } }) {
        return found(
          (await (await admin()).deadLetters.list(group, { ids: [id] })).items[0],
          `dead letter ${id}`,
        );
      },
    }),
    route({
      ...ofGroup,
      method: 'GET',
      path: '/v1/ops/groups/{group}/causes',
      summary: "Count a group's dead letters by cause",
      query: z.object(filters),
      answer: tally,
      handle: async ({ params, query }) => (await admin()).deadLetters.count(params.group, query),
    }),
    action('replay', 'Hand dead letters back to their group'),
    action('discard', 'Remove dead letters for good'),
  ];
}
