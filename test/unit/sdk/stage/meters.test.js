import { AggregatorRegistry, Histogram, Registry } from 'prom-client';
import { expect, test } from 'vitest';
import { meterStages } from '../../../../sdk/stage/meters.ts';

const name = 'milepost_stage_handler_seconds';

test("handlers' times read as prom-client's own histogram, also summed over processes", async () => {
  const [ours, theirs] = [new Registry(), new Registry()];
  const metersFor = meterStages(ours);
  const histogram = new Histogram({
    name,
    help: 'Time of a call of the handler.',
    labelNames: ['group'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2, 10, 30],
    registers: [theirs],
  });
  for (const group of ['a', 'b', 'a']) {
    const { handlerTimes } = metersFor(group);
    for (const ms of [0, 125, 500, 2000, 31_000]) {
      handlerTimes.observe(ms);
      histogram.observe({ group }, ms / 1000);
    }
  }
  const summed = async (registry) =>
    AggregatorRegistry.aggregate([await registry.getMetricsAsJSON(), await registry.getMetricsAsJSON()]);
  const shown = async (registry) => (await registry).getSingleMetricAsString(name);
  expect(await shown(ours)).toBe(await shown(theirs));
  expect(await shown(summed(ours))).toBe(await shown(summed(theirs)));
});
