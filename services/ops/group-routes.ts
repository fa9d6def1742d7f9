import { z } from 'zod';
import type { Client, GroupReport, ResetRequest } from '../../sdk/index.ts';
import { type Request, route, type Route } from '../base/http/route.ts';
import { instant, pageOf, text } from '../base/http/shapes.ts';

export const groupParams = z.object({ group: text(300) });

const count = z.int().min(0);
export const group = z.looseObject({
  name: z.string(),
  rating: z.string(),
  lag: count,
  lagSeconds: z.number(),
  waiting: count,
  deadLetters: count,
});
export const inBrief = ({
  partitions,
  samples,
  ...rest
}: GroupReport): Omit<GroupReport, 'partitions' | 'samples'> => rest;

const plan = z.looseObject({
  group: z.string(),
  moves: z.array(z.looseObject({ topic: z.string(), partition: count, to: count })),
  reread: count,
  skipped: count,
});

const topic = z.string().regex(/^[\w.-]{1,249}$/);
const execute = z.boolean().default(false).describe('Without it, nothing changes.');
const target = z.discriminatedUnion('to', [
  z.object({ to: z.enum(['earliest', 'latest', 'current']) }),
  z.object({ to: z.literal('offset'), offset: z.int() }),
  z.object({ to: z.literal('time'), at: instant }),
  z.object({ to: z.literal('shift'), by: z.int() }),
  z.object({
    to: z.literal('positions'),
    positions: z.array(z.object({ topic, partition: count, offset: z.int() })).min(1),
  }),
]);

/** The key that did it, and the person that the command line says was at it. */
function who({ caller, incoming }: Request<unknown, unknown, unknown>): string {
  const person = incoming.headers['milepost-operator'];
  return typeof person === 'string' ? `${caller.name} (${person.slice(0, 100)})` : caller.name;
}

export function groupRoutes({ admin }: Client): Route[] {
  const ofGroup = { access: 'admin', params: groupParams } as const;

  async function reset(
    name: string,
    request: ResetRequest,
    by: string | false,
    undoes?: string,
  ): Promise<object> {
    const { resets } = await admin();
    return by
      ? { ...(await resets.execute(name, request, by, undoes)), executed: true }
      : { ...(await resets.plan(name, request)), executed: false };
  }

  return [
    route({
      method: 'GET',
      path: '/v1/ops/groups',
      summary: "List the consumer groups, other clients' too",
      access: 'admin',
      answer: pageOf(group),
      handle: async () => ({
        items: (await (await admin()).groups.list()).map(inBrief),
        next: null,
      }),
    }),
    route({
      ...ofGroup,
      method: 'GET',
      path: '/v1/ops/groups/{group}',
      summary: "Read a group's members, partitions and lag",
      answer: group,
      handle: async ({ params }) => (await admin()).groups.describe(params.group),
    }),
    route({
      ...ofGroup,
      method: 'DELETE',
      path: '/v1/ops/groups/{group}',
      summary: 'Delete the offsets of a group without members',
      handle: async ({ params }) => (await admin()).steering.delete(params.group),
    }),
    route({
      ...ofGroup,
      method: 'POST',
      path: '/v1/ops/groups/{group}/pause',
      summary: 'Drain a group and keep it stopped',
      handle: async (request) => (await admin()).steering.pause(request.params.group, who(request)),
    }),
    route({
      ...ofGroup,
      method: 'POST',
      path: '/v1/ops/groups/{group}/resume',
      summary: 'Let a paused group go on',
      handle: async ({ params }) => (await admin()).steering.resume(params.group),
    }),
    route({
      ...ofGroup,
      method: 'POST',
      path: '/v1/ops/groups/{group}/reset',
      summary: "Preview or make a reset of a group's offsets",
      body: z.strictObject({
        target,
        topics: z.array(z.object({ topic, partitions: z.array(count).optional() })).optional(),
        execute,
      }),
      answer: plan,
      idempotent: 'stored',
      handle: (request) => reset(request.params.group, request.body, request.body.execute && who(request)),
    }),
    route({
      ...ofGroup,
      method: 'POST',
      path: '/v1/ops/groups/{group}/undo',
      summary: 'Preview or make the undoing of a reset, by default the last',
      body: z.strictObject({ id: z.string().optional(), execute }),
      answer: plan,
      idempotent: 'stored',
      async handle(request) {
        const { params, body } = request;
        const back = await (await admin()).resets.undoing(params.group, body.id);
        return reset(params.group, back, body.execute && who(request), back.undoes);
      },
    }),
    route({
      ...ofGroup,
      method: 'GET',
      path: '/v1/ops/groups/{group}/resets',
      summary: "List a group's resets, newest first",
      answer: pageOf(plan.extend({ id: z.string(), by: z.string(), at: z.string() })),
      handle: async ({ params }) => ({
        items: await (await admin()).resets.history(params.group),
        next: null,
      }),
    }),
  ];
}
