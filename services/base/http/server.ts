import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo, ListenOptions } from 'node:net';
import type express from 'express';
import { endsWithin } from '../../../sdk/index.ts';
import { HttpError, problem, toHttpError } from './problem.ts';

export interface Listener {
  port: number;
  /** Lets open requests finish first. */
  close(): Promise<void>;
}

// Longer than the minute for which most proxies keep an idle connection.
const KEEP_ALIVE_MS = 65_000;
const FINISH_REQUESTS_MS = 10_000;

export async function listen(router: express.Router, options: ListenOptions): Promise<Listener> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    router(request as express.Request, response as express.Response, (error?: unknown) => {
      const missing = new HttpError(
        error ? 500 : 404,
        error ? 'Something went wrong.' : 'There is no such route; see /openapi.json.',
      );
      void problem(toHttpError(error) ?? missing).send(response);
    });
  });
  await once(server.listen({ backlog: 4096, ...options }), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), 'close');
      // A connection that was busy at the close stays open after its answer, unless it is closed then.
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      await endsWithin(FINISH_REQUESTS_MS, closed);
      clearInterval(sweep);
      server.closeAllConnections();
    },
  };
}
