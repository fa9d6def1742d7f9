import { mkdirSync } from 'node:fs';
import { startServer } from '../../../infra/server.ts';
import { pidOf } from '../processes.js';

/** One server of a cluster. One that is killed comes back by itself; one that is stopped, with `start`. */
export function member(options) {
  const { dir, name } = options;
  mkdirSync(dir, { recursive: true });
  let running;
  return {
    dir,
    pid: () => pidOf(dir, name.toLowerCase()),
    start: async () => void (running = await startServer({ report() {}, ...options })),
    stop: async () => running?.stop(),
  };
}

/** All at once, since brokers wait for each other. Those that started are stopped if `setUp` or another fails. */
export async function startMembers(members, setUp) {
  const stop = () => Promise.all(members.map((each) => each.stop()));
  try {
    const starts = await Promise.allSettled(members.map((each) => each.start()));
    for (const { reason } of starts) if (reason) throw reason;
    await setUp?.();
    return stop;
  } catch (error) {
    await stop();
    throw error;
  }
}
