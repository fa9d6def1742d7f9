import { z } from 'zod';
import { HttpError } from '../base/http/problem.ts';
import { Reply } from '../base/http/reply.ts';
import { route, type Route } from '../base/http/route.ts';
import type { Platform } from '../base/job.ts';
import { checkStores } from './health.ts';

const METRICS_TYPE = 'text/plain; version=0.0.4; charset=utf-8';

/** What every process answers. `readMetrics` gives the text for Prometheus. */
export const instanceRoutes = (platform: Platform, readMetrics: () => Promise<string>): Route[] => [
  route({
    method: 'GET',
    path: '/healthz',
    summary: 'Answer as long as the process lives',
    access: 'public',
    answer: z.object({ ok: z.boolean() }),
    handle: () => ({ ok: true }),
  }),
  route({
    method: 'GET',
    path: '/readyz',
    summary: 'Answer 200 while events can be accepted, and say which stores are up',
    access: 'public',
    answer: z.object({ kafka: z.boolean(), mongodb: z.boolean() }),
    async handle() {
      const { kafka, mongodb } = await checkStores(platform);
      const up = { kafka: kafka.ok, mongodb: mongodb.ok };
      // Without MongoDB it stays ready: a load balancer that took it out would turn away events that Kafka can hold.
      if (!kafka.ok) throw new HttpError(503, 'Kafka is unavailable.', up, { 'retry-after': '2' });
      return up;
    },
  }),
  route({
    method: 'GET',
    path: '/metrics',
    summary: 'Give metrics for Prometheus',
    access: 'public',
    answer: ['text/plain'],
    handle: async () => new Reply(200, await readMetrics(), { 'content-type': METRICS_TYPE }),
  }),
];
