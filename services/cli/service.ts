import { setMaxListeners } from 'node:events';
import express from 'express';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import { z } from 'zod';
import { type Stage, topics } from '../../sdk/index.ts';
import { claimSecret } from '../accounts/secret-in-use.ts';
import { eventsRoute } from '../base/http/events-route.ts';
import { Idempotency } from '../base/http/idempotency.ts';
import { openApiDocument } from '../base/http/openapi.ts';
import { route, type Route } from '../base/http/route.ts';
import { createRouter } from '../base/http/router.ts';
import { listen } from '../base/http/server.ts';
import type { Job } from '../base/job.ts';
import type { Environment, Settings } from '../base/settings.ts';
import { runTasks } from '../base/tasks.ts';
import { createConsole } from '../console/index.ts';
import { instanceRoutes } from '../ops/instance-routes.ts';
import { createRegistry } from '../registry/index.ts';
import { refuseHalfRestore } from './backup/marks.ts';
import { doctorRoute } from './doctor/index.ts';
import { createJobs } from './jobs.ts';
import { openPlatform } from './platform.ts';
import { UsageError } from './usage.ts';
import { version } from './version.ts';

export interface ServiceOrder {
  name: string;
  parts: string[];
  /** Where to answer the outside: with the API if `parts` has it, else with health and metrics only. */
  address?: { host: string; port: number };
  url: string;
}

interface Surroundings {
  env: Environment;
  settings: Settings;
  log: Logger;
  metrics: Registry;
  /** The metrics of all processes under the same supervisor. */
  allMetrics: () => Promise<string>;
}

const REGISTRY_PATH = '/registry';

/** One process's share of Milepost. Gives the function that drains and stops it. */
export async function startService(
  order: ServiceOrder,
  { allMetrics, ...surroundings }: Surroundings,
): Promise<() => Promise<void>> {
  const { settings, log, metrics } = surroundings;
  const servesApi = order.parts.includes('api');
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  // The registry needs no leader, so each process asks its own, and none depends on another being up.
  const inner = express.Router();
  const own = await listen(inner, { host: '127.0.0.1', port: 0, exclusive: true });
  const ownUrl = `http://127.0.0.1:${own.port}`;
  const publicUrl = (settings.MILEPOST_PUBLIC_URL ?? order.url).replace(/\/+$/, '');
  const platform = openPlatform({ ...surroundings, publicUrl, builtInRegistry: ownUrl + REGISTRY_PATH });
  const { client, db, secrets, producer } = platform;
  const { accounts, jobs } = createJobs(platform);
  const stages = chooseStages(jobs, order.parts);

  const idempotency = new Idempotency(db, secrets);
  const routing = { gate: accounts.gate, idempotency, log, metrics, stopping: stopping.signal };
  const routes = instanceRoutes(platform, allMetrics);
  const webApp = createConsole(platform.env, accounts.gate);
  if (servesApi) {
    routes.unshift(...jobs.flatMap((job) => job.routes ?? []), webApp.route);
    routes.push(
      eventsRoute(
        jobs.flatMap((job) => job.entrances ?? []),
        producer,
      ),
      doctorRoute(platform, jobs),
      openApiRoute(routes),
    );
  }
  const outer = createRouter(routes, { ...routing, allowedOrigins: settings.MILEPOST_ALLOW_ORIGINS });
  if (servesApi) outer.use(webApp.files);
  inner.use(
    createRouter(
      instanceRoutes(platform, () => metrics.metrics()),
      { ...routing, metrics: undefined },
    ),
  );

  async function prepareKafka(): Promise<void> {
    if (!settings.SCHEMA_REGISTRY_URL) {
      const registry = await createRegistry(client, accounts);
      for (const router of servesApi ? [inner, outer] : [inner]) router.use(REGISTRY_PATH, registry);
    }
    await client.declare(...Object.values(topics));
  }
  await refuseHalfRestore(db);
  // Before any job, which would fail on what it cannot decrypt without saying why.
  await claimSecret(platform);
  await Promise.all([
    prepareKafka(),
    idempotency.prepare(),
    platform.parking.prepare(),
    ...jobs.map(async (job) => job.prepare?.()),
  ]);
  await Promise.all([
    ...stages.map((stage) => client.run(stage)),
    ...jobs.map(async (job) => servesApi && job.serve?.()),
  ]);
  const groups = stages.map(({ name }) => name);
  const tasks = [...jobs.flatMap((job) => job.tasks ?? []), platform.parking.releaseTask(groups)].filter(
    (task) => task.groups.some((group) => groups.includes(group)),
  );
  const working = runTasks(tasks, db, log, stopping.signal);
  const outside = order.address && (await listen(outer, order.address));
  log.debug({ groups, metrics: `${ownUrl}/metrics` }, 'started');

  return async () => {
    stopping.abort();
    await outside?.close();
    await Promise.all([client.drain(), working]);
    await Promise.all(jobs.map((job) => job.close?.()));
    await platform.close();
    await own.close();
  };
}

function chooseStages(jobs: Job[], parts: string[]): Stage[] {
  const choices = new Map<string, Stage[]>([
    ['api', []],
    ['workers', jobs.flatMap((job) => job.stages ?? [])],
  ]);
  for (const { name, stages } of jobs) if (stages) choices.set(name, stages);
  for (const stage of choices.get('workers')!) choices.set(stage.name, [stage]);

  const unknown = parts.find((part) => !choices.has(part));
  if (unknown !== undefined)
    throw new UsageError(
      `There is nothing named "${unknown}" to run. Choose from: ${[...choices.keys()].join(', ')}.`,
    );
  return [...new Set(parts.flatMap((part) => choices.get(part)!))];
}

function openApiRoute(routes: Route[]): Route {
  let document: object | undefined;
  return route({
    method: 'GET',
    path: '/openapi.json',
    summary: 'Describe this API',
    access: 'public',
    answer: z.looseObject({}),
    handle: () => (document ??= openApiDocument(routes, version)),
  });
}
