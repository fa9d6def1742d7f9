import { once } from 'node:events';
import { createServer, maxHeaderSize, type ServerResponse, STATUS_CODES } from 'node:http';
import type { AddressInfo, ListenOptions } from 'node:net';
import type { Duplex } from 'node:stream';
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

const UNREADABLE: Record<string, [status: number, detail: string]> = {
  HPE_HEADER_OVERFLOW: [431, `The URL and headers are over ${maxHeaderSize} bytes; shorten them.`],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'The request took too long to arrive; send it again.'],
};

/** What Node's parser refuses reaches no route, and would get an answer without a body. */
function refuseUnreadable({ code = '' }: NodeJS.ErrnoException, socket: Duplex): void {
  const answering = (socket as { _httpMessage?: ServerResponse })._httpMessage?.headersSent;
  if (socket.writable && !answering) {
    const { status, body } = problem(
      new HttpError(...(UNREADABLE[code] ?? [400, 'This is not valid HTTP.'])),
    );
    const head = [
      `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
      'content-type: application/problem+json',
      `content-length: ${Buffer.byteLength(body as string)}`,
      'connection: close',
    ];
    socket.write(`${head.join('\r\n')}\r\n\r\n${body as string}`);
  }
  socket.destroy();
}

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
  server.on('clientError', refuseUnreadable);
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
