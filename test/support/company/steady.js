import { setTimeout as sleep } from 'node:timers/promises';

const TICK_MS = 20;

/**
 * Calls each `[perSecond, send]` at its rate, whether or not earlier calls are answered, and gives it the
 * call's number. `stop` waits for the answers, and throws the first failure.
 */
export function steadily(streams) {
  const open = new Set();
  const counts = streams.map(() => 0);
  const start = performance.now();
  let [stopped, failure] = [false];

  const running = (async () => {
    for (; !stopped && !failure; await sleep(TICK_MS)) {
      const seconds = (performance.now() - start) / 1000;
      for (const [index, [perSecond, send]] of streams.entries()) {
        while (counts[index] < seconds * perSecond) {
          const call = send(counts[index]++)
            .catch((error) => (failure ??= error))
            .finally(() => open.delete(call));
          open.add(call);
        }
      }
    }
  })();

  return {
    unanswered: () => open.size,
    async stop() {
      stopped = true;
      await running;
      await Promise.all(open);
      if (failure) throw failure;
    },
  };
}
