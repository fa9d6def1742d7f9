// The entry point of every supervised process.
import { once } from 'node:events';
import { AggregatorRegistry, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { describeError, endsWithin } from '../../sdk/index.ts';
import { createLog } from '../base/log.ts';
import { explainMongoOutage, isMongoOutage } from '../base/mongo.ts';
import { baseSettings, readSettings } from '../base/settings.ts';
import { startService } from './service.ts';
import type { Brief, ChildMessage } from './supervisor.ts';
import { UsageError } from './usage.ts';

const FINISH_START_MS = 5000;

// Ctrl-C reaches the whole process group, but the order of stopping is the supervisor's.
process.on('SIGINT', () => {});

const tell = (message: ChildMessage): Promise<unknown> =>
  new Promise((sent) => process.send!(message, undefined, undefined, sent));

const briefed = new Promise<Brief>((resolve) =>
  process.on('message', (message: Partial<Brief>) => message.order && resolve(message as Brief)),
);
await tell({ kind: 'loaded' });
const { order, env } = await briefed;
process.title = `milepost ${order.name}`;

const metricsWaiters: ((text: string) => void)[] = [];
process.on('message', ({ metrics }: { metrics?: string }) => {
  if (metrics !== undefined) for (const answer of metricsWaiters.splice(0)) answer(metrics);
});

function allMetrics(): Promise<string> {
  void tell({ kind: 'metrics' });
  return new Promise((answer) => metricsWaiters.push(answer));
}

try {
  const settings = readSettings(baseSettings, env);
  const metrics = new Registry();
  // A finer look at the event loop would itself keep an idle process awake.
  collectDefaultMetrics({ register: metrics, eventLoopMonitoringPrecision: 500 });
  // The supervisor restarts a process without a gap in /metrics, so only this shows one that keeps dying.
  new Gauge({
    name: 'milepost_process_start_time_seconds',
    help: 'When the process started.',
    labelNames: ['process'],
    aggregator: 'max',
    registers: [metrics],
  }).set({ process: order.name }, performance.timeOrigin / 1000);
  AggregatorRegistry.setRegistries(metrics);
  new AggregatorRegistry(); // Answers the supervisor's requests for this process's metrics.

  const log = createLog(settings.LOG_LEVEL, order.name);
  const stopped = once(process, 'SIGTERM');
  process.on('SIGTERM', () => {});
  const starting = startService(order, { env, settings, log, metrics, allMetrics });
  // A process that dies in mid-join holds up its group until its session runs out, so a start may finish first.
  void stopped.then(
    async () =>
      (await endsWithin(
        FINISH_START_MS,
        starting.catch(() => {}),
      )) || process.exit(0),
  );
  const stop = await starting;
  await tell({ kind: 'ready' });
  await stopped;
  await stop();
  process.exit(0);
} catch (error) {
  const reason = isMongoOutage(error)
    ? Object.values(explainMongoOutage(error)).join(' ')
    : describeError(error);
  await tell({ kind: 'failed', reason, usage: error instanceof UsageError });
  process.exit(1);
}
