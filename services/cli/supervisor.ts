import cluster from 'node:cluster';
import { fileURLToPath } from 'node:url';
import type { Logger } from 'pino';
import { AggregatorRegistry } from 'prom-client';
import { keepRunning } from '../../infra/keep-running.ts';
import type { Environment } from '../base/settings.ts';
import type { ProcessPlan } from './plan.ts';
import type { ServiceOrder } from './service.ts';
import { UsageError } from './usage.ts';

export type ChildMessage =
  { kind: 'loaded' | 'ready' | 'metrics' } | { kind: 'failed'; reason: string; usage: boolean };

/** What a process is told once it has loaded its code. */
export interface Brief {
  order: ServiceOrder;
  env: Environment;
}

export interface Supervisor {
  /**
   * Sets each process to work. It rejects if one cannot make its first start: trying again would not mend a
   * wrong setting.
   */
  begin(briefOf: (plan: ProcessPlan) => Brief): Promise<unknown>;
  stop(): Promise<void>;
}

const DRAIN_MS = 40_000;
const HEAP_FLAGS = [
  '--max-semi-space-size=32',
  // On a machine with much memory, V8 would let the heap grow to four times what is alive.
  '--heap-growing-percent=50',
  // Below this, a busy process would mark all its code twice a second to free very little.
  '--initial-old-space-size=100',
];

/**
 * Runs processes, and restarts one that ends. Those that serve the same port share it. They load their code at
 * once, so that they can do so while the stores start.
 */
export function supervise(plans: ProcessPlan[], log: Logger): Supervisor {
  cluster.setupPrimary({
    exec: fileURLToPath(new URL('child.js', import.meta.url)),
    args: [],
    execArgv: [...process.execArgv, ...HEAP_FLAGS],
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const aggregator = new AggregatorRegistry();
  const running: { stop(): Promise<void> }[] = [];

  let begin!: (briefOf: (plan: ProcessPlan) => Brief) => void;
  const begun = new Promise<Parameters<typeof begin>[0]>((resolve) => (begin = resolve));

  const starts = plans.map(
    (plan) =>
      new Promise<void>((resolve, reject) => {
        let startedOnce = false;
        function start(): ReturnType<typeof cluster.fork>['process'] {
          const worker = cluster.fork();
          worker.on('error', () => {}); // A message to a process that has just died; its exit is handled.
          worker.on('exit', () => reject(new Error(`${plan.name} ended before it was ready.`)));
          worker.on('message', (message: ChildMessage) => {
            if (message.kind === 'loaded') {
              void begun.then((briefOf) => worker.send(briefOf(plan)));
            } else if (message.kind === 'ready') {
              startedOnce = true;
              resolve();
            } else if (message.kind === 'metrics') {
              const answer = (metrics: string): unknown => worker.send({ metrics });
              aggregator.clusterMetrics().then(answer, () => answer(''));
            } else if (message.kind === 'failed') {
              if (startedOnce) log.error(`${plan.name}: ${message.reason}`);
              else reject(new (message.usage ? UsageError : Error)(message.reason));
            }
          });
          return worker.process;
        }
        const report = (message: string): unknown => startedOnce && log.warn(message);
        running.push(keepRunning({ name: plan.name, start, report, stopTimeoutMs: DRAIN_MS }));
      }),
  );

  const ready = Promise.all(starts);
  ready.catch(() => {}); // If the stores do not start, nobody asks.

  return {
    begin: (briefOf) => (begin(briefOf), ready),
    stop: async () => void (await Promise.all(running.map((each) => each.stop()))),
  };
}
