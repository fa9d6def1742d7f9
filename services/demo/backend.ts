import type { Scene } from './scene.ts';
import { startBackend } from './stand-ins/backend.ts';

// Short, so that there is something to see.
const INTERVAL_SECONDS = 30;

/** The company's backend gets the fleet's windows, and then what changes. */
export async function backendScene(): Promise<Scene> {
  const backend = await startBackend();
  const { url, secret } = backend;
  return {
    env: { MILEPOST_ALLOW_HOSTS: new URL(url).host },
    async play({ call }) {
      // At each start, since the stand-in has a new port and starts empty.
      await call('PUT', '/v1/backend', { url, secret, intervalSeconds: INTERVAL_SECONDS });
      return {
        news: `A backend gets the positions in bulk every ${INTERVAL_SECONDS} s. See its requests at ${url}`,
      };
    },
    close: () => backend.close(),
  };
}
