import { createHttpProducer, describeError, pause, topics } from '../../sdk/http/index.ts';
import { fixAt, hasSignal, labelOf, truckId, TRUCKS } from './fleet.ts';
import type { DemoTenant, Scene } from './scene.ts';

const REPORT_EVERY_MS = 5000;
const PAST_STEP_MS = 150_000;
const PAST_STEPS = 2 * 1440;

/** Sends five past days for each truck, and then live positions, through the public API as any producer would. */
async function startTraffic({ url, key, log }: DemoTenant): Promise<{ stop(): Promise<void> }> {
  const producer = createHttpProducer({ url, key, timeoutMs: 60_000 });
  const stopped = new AbortController();
  const report = (times: number[], imported: boolean): Promise<unknown> =>
    Promise.all(
      Array.from({ length: TRUCKS }, async (_none, truck) => {
        const fixes = times.filter((at) => hasSignal(truck, at)).map((at) => fixAt(truck, at));
        if (fixes.length > 0)
          await producer.send(topics.locations, { truck: truckId(truck), fixes, imported });
      }),
    );

  const lastStep = Math.floor(Date.now() / PAST_STEP_MS);
  await report(
    Array.from({ length: PAST_STEPS }, (_none, step) => (lastStep - PAST_STEPS + 1 + step) * PAST_STEP_MS),
    true,
  );

  async function drive(): Promise<void> {
    for (; !stopped.signal.aborted; await pause(REPORT_EVERY_MS, stopped.signal)) {
      await report([Date.now()], false).catch((error: unknown) =>
        log.warn(`The demo's positions were refused: ${describeError(error)}`),
      );
    }
  }
  const driving = drive();

  return {
    async stop() {
      stopped.abort();
      await driving;
      await producer.close();
    },
  };
}

export const fleetScene = (): Scene => ({
  async play(tenant) {
    // Only at first, so that a visitor's names and tags outlast a restart.
    const { items } = await tenant.call<{ items: unknown[] }>('GET', '/v1/truck-tags');
    if (items.length === 0)
      await tenant.call(
        'PUT',
        '/v1/trucks',
        Array.from({ length: TRUCKS }, (_none, truck) => labelOf(truck)),
      );
    return { news: 'A simulated fleet is driving.', ...(await startTraffic(tenant)) };
  },
});
