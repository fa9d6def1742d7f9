import { type Stage, topics } from '../../sdk/index.ts';
import { prepareErasures } from '../base/erasure-records.ts';
import type { Trace } from '../base/erasure.ts';
import { claimFormat } from '../base/formats.ts';
import type { Gate } from '../base/http/caller.ts';
import { Idempotency } from '../base/http/idempotency.ts';
import type { Route } from '../base/http/route.ts';
import type { Job, Platform } from '../base/job.ts';
import { erasureGate } from './gate.ts';
import { erasureRoutes } from './routes.ts';
import { Sieve } from './sieve.ts';
import { ErasureSteps } from './steps.ts';

export interface ErasureJob extends Job {
  /** The same job, whose stages and writing routes heed the erasures. */
  guard: (job: Job) => Job;
  hides: Sieve['hides'];
}

export function createErasure(platform: Platform, jobs: Job[], gate: Gate): ErasureJob {
  const { db, client, erasures, secrets } = platform;
  const given = jobs.flatMap((job) => job.traces ?? []);
  // Every event has a tenant, if no other subject.
  const traces = Object.values(topics).map(
    (topic): Trace => given.find((each) => each.topic === topic) ?? { topic, subjects: () => [] },
  );
  const sieve = new Sieve(client, erasures, traces);
  const steps = new ErasureSteps(platform, [...jobs, new Idempotency(db, secrets)], sieve);
  const groups = jobs.flatMap((job) => job.stages ?? []).map(({ name }) => name);

  const guardStage = (stage: Stage): Stage => ({ ...stage, gate: erasureGate(platform, sieve, stage.name) });
  // An upload that is under way must end before its tenant's data is removed.
  const guardRoute = (route: Route): Route =>
    route.access === 'manage'
      ? { ...route, handle: (request) => erasures.during(request.tenant, () => route.handle(request)) }
      : route;

  return {
    name: 'erasure',
    routes: erasureRoutes(db, steps, gate, secrets),
    tasks: [
      {
        name: 'erasures',
        groups,
        everyMs: 500,
        run: async (signal) => erasures.anyOpen && steps.finishOpen(signal),
      },
    ],
    async prepare() {
      await claimFormat(db, 'erasure', 1);
      await prepareErasures(db);
      await erasures.start();
    },
    close: () => erasures.close(),
    guard: (job) => ({ ...job, stages: job.stages?.map(guardStage), routes: job.routes?.map(guardRoute) }),
    hides: (topic, read) => sieve.hides(topic, read),
  };
}
