import type { Metric } from 'prom-client';

const BOUNDS_MS = [1, 5, 25, 100, 500, 2000, 10_000, 30_000, Infinity];
const NAME = 'milepost_stage_handler_seconds';

/** A histogram in plain numbers: prom-client's checks and hashes its labels at each observation. */
export class HandlerTimes {
  readonly counts = new Float64Array(BOUNDS_MS.length);
  sumMs = 0;

  observe(ms: number): void {
    let bucket = 0;
    while (ms > BOUNDS_MS[bucket]!) bucket++;
    this.counts[bucket]!++;
    this.sumMs += ms;
  }
}

/** Shows each group's times to a prom-client registry, in the form that its own histogram gives. */
export function handlerSeconds(stages: [group: string, { handlerTimes: HandlerTimes }][]): Metric {
  const about = { name: NAME, help: 'Time of a call of the handler.', type: 'histogram', aggregator: 'sum' };
  const values = (): object[] =>
    [...new Set(stages.map(([group]) => group))].flatMap((group) => {
      // A process may run a stage more than once.
      const total = (read: (times: HandlerTimes) => number): number =>
        stages.reduce((sum, [name, { handlerTimes }]) => sum + (name === group ? read(handlerTimes) : 0), 0);
      let count = 0;
      const buckets = BOUNDS_MS.map((ms, bucket) => ({
        metricName: `${NAME}_bucket`,
        labels: { le: ms === Infinity ? '+Inf' : ms / 1000, group },
        value: (count += total(({ counts }) => counts[bucket]!)),
      }));
      return [
        ...buckets,
        { metricName: `${NAME}_sum`, labels: { group }, value: total(({ sumMs }) => sumMs) / 1000 },
        { metricName: `${NAME}_count`, labels: { group }, value: count },
      ];
    });
  return { ...about, get: () => ({ ...about, values: values() }), reset() {} } as unknown as Metric;
}
