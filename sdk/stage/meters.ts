import type { Logger } from 'pino';
import { Counter, Gauge, type Registry } from 'prom-client';
import { handlerSeconds, HandlerTimes } from './handler-times.ts';

const WARNINGS_PER_SECOND = 10;

/** One stage's figures in this process. Plain numbers, so that counting an event costs nothing. */
export class StageMeters {
  handled = 0;
  retried = 0;
  deadLettered = 0;
  skipped = 0;
  state = (): { waiting: number; lag: number; outage: boolean } => ({ waiting: 0, lag: 0, outage: false });
  readonly handlerTimes = new HandlerTimes();
  #second = 0;
  #warnings = 0;

  /** A flood of failures is counted in full, but logged only in part. */
  warn(log: Logger, fields: object, message: string): void {
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.#second) [this.#second, this.#warnings] = [second, 0];
    if (++this.#warnings <= WARNINGS_PER_SECOND) log.warn(fields, message);
  }
}

/** Gives a function that makes a stage's meters and shows them in the registry, if there is one. */
export function meterStages(registry?: Registry): (group: string) => StageMeters {
  if (!registry) return () => new StageMeters();
  const stages: [group: string, meters: StageMeters][] = [];

  function expose(
    Kind: typeof Counter | typeof Gauge,
    name: string,
    help: string,
    read: (meters: StageMeters) => number,
  ): void {
    const metric: Counter | Gauge = new (Kind as typeof Gauge)({
      name: `milepost_stage_${name}`,
      help,
      labelNames: ['group'],
      registers: [registry!],
      collect() {
        metric.reset();
        for (const [group, meters] of stages) metric.inc({ group }, read(meters));
      },
    });
  }
  expose(Counter, 'handled_total', 'Events handled.', ({ handled }) => handled);
  expose(Counter, 'retries_total', 'Failures that led to a retry.', ({ retried }) => retried);
  expose(Counter, 'dead_letters_total', 'Events dead-lettered.', ({ deadLettered }) => deadLettered);
  expose(
    Counter,
    'expired_total',
    'Records that retention removed before they were read.',
    ({ skipped }) => skipped,
  );
  expose(Gauge, 'waiting', 'Events that wait for a retry.', ({ state }) => state().waiting);
  expose(Gauge, 'lag', 'Records not settled, as of the last fetch.', ({ state }) => state().lag);
  expose(Gauge, 'outage', 'Processes paused because a dependency is down.', ({ state }) =>
    Number(state().outage),
  );

  registry.registerMetric(handlerSeconds(stages));
  return (group) => {
    const meters = new StageMeters();
    stages.push([group, meters]);
    return meters;
  };
}
