import { z } from 'zod';
import { pause } from '../../sdk/index.ts';
import type { Gate } from '../base/http/caller.ts';
import { route } from '../base/http/route.ts';
import type { Job, Platform } from '../base/job.ts';
import { deadLetterRoutes } from './dead-letter-routes.ts';
import { type BuiltInFlow, flowRoutes } from './flow-routes.ts';
import { groupRoutes, inBrief } from './group-routes.ts';
import { checkStores } from './health.ts';
import { meterInstance } from './metrics.ts';
import { schemaRoutes } from './schema-routes.ts';
import { type IsErased, topicRoutes } from './topic-routes.ts';
import { Traffic } from './traffic.ts';

const SAMPLE_EVERY_MS = 10_000;

/** `flow` names the built-in groups, which `wait` waits for. */
export function createOps(platform: Platform, gate: Gate, flow: BuiltInFlow, isErased: IsErased): Job {
  const { client } = platform;
  const traffic = new Traffic();
  const closed = new AbortController();

  const status = route({
    method: 'GET',
    path: '/v1/ops/status',
    summary: 'Read the state of the stores, topics and groups',
    access: 'admin',
    answer: z.looseObject({
      ok: z.boolean(),
      topics: z.array(z.looseObject({})),
      groups: z.array(z.looseObject({})),
    }),
    async handle() {
      const stores = await checkStores(platform);
      const admin = stores.kafka.ok ? await client.admin() : undefined;
      const groups = ((await admin?.groups.list()) ?? []).map(inBrief);
      const builtIn = groups.filter(({ name }) => flow.groups.some((each) => each.name === name));
      const ok =
        stores.kafka.ok &&
        stores.mongodb.ok &&
        !builtIn.some(({ rating }) => rating === 'STALL' || rating === 'STOP');
      return { ok, stores, topics: (await admin?.topics()) ?? [], groups };
    },
  });

  const wait = route({
    method: 'POST',
    path: '/v1/ops/wait',
    summary: 'Answer when the events accepted so far, and those that follow from them, are settled',
    access: 'admin',
    body: z.strictObject({ timeoutSeconds: z.number().positive().max(86_400).default(300) }),
    answer: z.looseObject({ waiting: z.int(), deadLetters: z.int() }),
    async handle({ body, gone }) {
      const over = new AbortController();
      void pause(body.timeoutSeconds * 1000, gone()).then(() => over.abort());
      return (await client.admin()).untilSettled(flow, over.signal);
    },
  });

  /** Ratings and rates come from the trend of the offsets, so they are noted while nobody looks. */
  async function sampleLag(): Promise<void> {
    for (
      const admin = await client.admin();
      !closed.signal.aborted;
      await pause(SAMPLE_EVERY_MS, closed.signal)
    ) {
      await Promise.allSettled([
        admin.groups.sample(),
        admin.topics().then((topics) => traffic.note(topics)),
      ]);
    }
  }

  return {
    name: 'ops',
    routes: [
      status,
      wait,
      ...groupRoutes(client),
      ...deadLetterRoutes(client),
      ...topicRoutes(client, gate, isErased),
      ...flowRoutes(client, flow, traffic),
      ...schemaRoutes(platform),
    ],
    async serve() {
      await client.admin();
      meterInstance(platform, flow);
      void sampleLag();
    },
    close: () => closed.abort(),
  };
}
