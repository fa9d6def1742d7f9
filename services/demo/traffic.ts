import type { Logger } from 'pino';
import { createHttpProducer, describeError, pause, topics } from '../../sdk/http/index.ts';
import { fixAt, truckId, TRUCKS } from './fleet.ts';

const REPORT_EVERY_MS = 5000;
const PAST_STEP_MS = 150_000;
const PAST_STEPS = 2 * 1440;

/** Sends five past days for each truck, and then live positions, through the public API as any producer would. */
export async function startTraffic({
  url,
  key,
  log,
}: {
  url: string;
  key: string;
  log: Logger;
}): Promise<{ stop(): Promise<void> }> {
  const producer = createHttpProducer({ url, key, timeoutMs: 60_000 });
  const stopped = new AbortController();
  const report = (times: number[], imported: boolean): Promise<unknown> =>
    Promise.all(
      Array.from({ length: TRUCKS }, (_none, truck) =>
        producer.send(topics.locations, {
          truck: truckId(truck),
          fixes: times.map((at) => fixAt(truck, at)),
          imported,
        }),
      ),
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
