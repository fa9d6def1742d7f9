import cluster from 'node:cluster';
import { fileURLToPath } from 'node:url';
import type { Logger } from 'pino';
import { AggregatorRegistry } from 'prom-client';
import { keepRunning } from '../../infra/keep-running.ts';
import type { Environment } from '../base/settings.ts';
import type { ServiceOrder } from './service.ts';
import { UsageError } from './usage.ts';

export type ChildMessage = { kind: 'ready' | 'metrics' } | { kind: 'failed'; reason: string; usage: boolean };

export interface Supervisor {
  /** Rejects if a process cannot make its first start: trying again would not mend a wrong setting. */
  ready: Promise<unknown>;
  stop(): Promise<void>;
}

const DRAIN_MS = 40_000;

/** Runs each order as a process, and restarts one that ends. Processes that serve the same port share it. */
export function supervise(orders: ServiceOrder[], env: Environment, log: Logger): Supervisor {
  cluster.setupPrimary({
    exec: fileURLToPath(new URL('child.js', import.meta.url)),
    args: [],
    // On a machine with much memory, V8 would let the heap grow to four times what is alive.
    execArgv: [...process.execArgv, '--max-semi-space-size=32', '--heap-growing-percent=50'],
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const aggregator = new AggregatorRegistry();
  const running: { stop(): Promise<void> }[] = [];

  const starts = orders.map(
    (order) =>
      new Promise<void>((resolve, reject) => {
        let startedOnce = false;
        function start(): ReturnType<typeof cluster.fork>['process'] {
          const worker = cluster.fork({ ...env, MILEPOST_PROCESS: JSON.stringify(order) });
          worker.on('error', () => {}); // A message to a process that has just died; its exit is handled.
          worker.on('exit', () => reject(new Error(`${order.name} ended before it was ready.`)));
          worker.on('message', (message: ChildMessage) => {
            if (message.kind === 'ready') {
              startedOnce = true;
              resolve();
            } else if (message.kind === 'metrics') {
              const answer = (metrics: string): unknown => worker.send({ metrics });
              aggregator.clusterMetrics().then(answer, () => answer(''));
            } else if (message.kind === 'failed') {
              if (startedOnce) log.error(`${order.name}: ${message.reason}`);
              else reject(new (message.usage ? UsageError : Error)(message.reason));
            }
          });
          return worker.process;
        }
        const report = (message: string): unknown => startedOnce && log.warn(message);
        running.push(keepRunning({ name: order.name, start, report, stopTimeoutMs: DRAIN_MS }));
      }),
  );

  return {
    ready: Promise.all(starts),
    stop: async () => void (await Promise.all(running.map((each) => each.stop()))),
  };
}
