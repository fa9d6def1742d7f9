import { once } from 'node:events';
import { freePort } from '../../infra/ports.ts';
import { baseSettings, type Environment, readSettings } from '../base/settings.ts';
import { createLog } from '../base/log.ts';
import { environmentOf } from './environment.ts';
import { type CommonOptions, print } from './output.ts';
import { type ProcessPlan, readPlan } from './plan.ts';
import { type Brief, supervise } from './supervisor.ts';

export interface ServeOptions extends CommonOptions {
  host: string;
  port?: number;
}

export const DEFAULT_PORT = 8080;

/** Aborts at the first SIGINT or SIGTERM. Later ones are ignored, so that nothing is left running. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop.abort());
  return stop.signal;
}

export const aborted = async (signal: AbortSignal): Promise<unknown> =>
  signal.aborted || once(signal, 'abort');

export function urlOf(host: string, port: number): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

/** The port goes to the processes that serve the API, or where there are none, to all for health and metrics. */
export function briefing(
  plan: ProcessPlan[],
  host: string,
  port: number | undefined,
  env: Environment,
): (own: ProcessPlan) => Brief {
  const anyApi = plan.some(({ parts }) => parts.includes('api'));
  const url = urlOf(host, port ?? DEFAULT_PORT);
  return (own) => {
    const listens = port !== undefined && (!anyApi || own.parts.includes('api'));
    return { order: { ...own, url, address: listens ? { host, port } : undefined }, env };
  };
}

/** `milepost run`: processes on stores that are there already. */
export async function run(words: string[], options: ServeOptions): Promise<void> {
  const plan = readPlan(words);
  const env = { ...process.env, ...(options.data && (await environmentOf(options.data))) };
  const log = createLog(readSettings(baseSettings, env).LOG_LEVEL, 'supervisor');
  const stop = stopSignal();
  const asked = options.port ?? (plan.some(({ parts }) => parts.includes('api')) ? DEFAULT_PORT : undefined);
  const port = asked === 0 ? await freePort() : asked;

  const supervisor = supervise(plan, log);
  try {
    await Promise.race([supervisor.begin(briefing(plan, options.host, port, env)), aborted(stop)]);
    if (stop.aborted) return;
    const started = { running: plan.map(({ name }) => name), url: port && urlOf(options.host, port) };
    print(
      options,
      started,
      ({ running, url }) => `Milepost is running ${running.join(', ')}${url ? ` at ${url}` : ''}`,
    );
    await aborted(stop);
  } finally {
    await supervisor.stop();
  }
}
