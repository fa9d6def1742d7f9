import type { ServerResponse } from 'node:http';

const RECHECK_MS = 1000;

/**
 * A signal for an answer that stays open, such as a stream. It aborts when the caller goes away, the
 * server stops, or `stillAllowed` finds that the caller's access has ended.
 */
export function whenGone(
  response: ServerResponse,
  stopping: AbortSignal,
  stillAllowed: () => Promise<boolean>,
): AbortSignal {
  const gone = new AbortController();
  const recheck = setInterval(() => {
    // A check that fails, as in an outage of MongoDB, decides nothing.
    stillAllowed().then(
      (allowed) => allowed || abort(),
      () => undefined,
    );
  }, RECHECK_MS);
  function abort(): void {
    clearInterval(recheck);
    gone.abort();
  }
  stopping.addEventListener('abort', abort, { signal: gone.signal });
  response.once('close', abort);
  if (stopping.aborted || response.closed) abort();
  return gone.signal;
}
