import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Reply } from '../../base/http/reply.ts';

export const LOOPBACK = '127.0.0.1';

/** What a test may set, at any time. */
export interface Steering {
  /** Answers 503. */
  down?: boolean;
  /** Answers 429, with so many seconds in Retry-After. */
  throttled?: number;
  /** Never answers. */
  hanging?: boolean;
}

export interface ProviderServer {
  url: string;
  steer: Steering;
  close(): Promise<void>;
}

/** An HTTP server on loopback. A request that makes `answer` throw is malformed, and gets 400. */
export async function startProviderServer(
  answer: (request: IncomingMessage, body: Buffer, ownUrl: string) => Reply | Promise<Reply>,
): Promise<ProviderServer> {
  const steer: Steering = {};
  const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) => {
    if (steer.hanging) return;
    void buffer(request)
      .then((body) => {
        if (steer.down) return new Reply(503, 'Service Unavailable');
        if (steer.throttled)
          return new Reply(429, 'Too Many Requests', { 'retry-after': String(steer.throttled) });
        return answer(request, body, url);
      })
      .catch((error: Error) => new Reply(400, error.message, { 'content-type': 'text/plain' }))
      .then((reply) => reply.send(response));
  });
  await once(server.listen({ host: LOOPBACK, port: 0, backlog: 4096 }), 'listening');
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;

  return {
    url,
    steer,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

export function formOf({ headers }: IncomingMessage, body: Buffer): Record<string, string | undefined> {
  const isForm = headers['content-type']?.startsWith('application/x-www-form-urlencoded');
  return isForm ? Object.fromEntries(new URLSearchParams(body.toString())) : {};
}
