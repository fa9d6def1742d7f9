import type { IncomingHttpHeaders } from 'node:http';
import { Agent, buildConnector, type Dispatcher } from 'undici';
import { z } from 'zod';
import { retryAfterMs } from '../../../sdk/index.ts';
import { type AddressGuard, portOf } from './address-guard.ts';

export interface OutboundRequest {
  method: 'GET' | 'POST' | 'PATCH';
  url: string | URL;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** For the whole exchange. Default: 10 s. */
  timeoutMs?: number;
  /** A time after which nothing is written, also by a process that was frozen while it connected. */
  startBy?: number;
  /** What is beyond is not read. Default: 64 kB. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export interface OutboundAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  /** Whether the text was cut at `maxBytes`. */
  cut: boolean;
  retryAfterMs?: number;
}

/** The time ran out, so the other side may still be working on the request. */
export class NoAnswerError extends Error {}

const CONNECT_TIMEOUT_MS = 5000;

/** Requests to the outside. Redirects are never followed, and answers are limited in time and size. */
export class Outbound {
  readonly #agent: Agent;

  /** With a guard for tenants' URLs; without one for the providers that the operator has set. */
  constructor(guard?: AddressGuard) {
    const connectors = new Map<string, buildConnector.connector>();
    const connect: buildConnector.connector = (options, callback) => {
      const port = portOf(options);
      try {
        guard?.check(options.hostname, port);
      } catch (error) {
        return queueMicrotask(() => callback(error as Error, null));
      }
      if (!connectors.has(port))
        connectors.set(port, buildConnector({ timeout: CONNECT_TIMEOUT_MS, lookup: guard?.lookupFor(port) }));
      connectors.get(port)!(options, callback);
    };
    this.#agent = new Agent({ connect, headersTimeout: 0, bodyTimeout: 0 });
  }

  /** Resolves with any status, and rejects when there is no answer. It takes no streams, which would double its cost. */
  request({
    method,
    url,
    headers,
    body,
    timeoutMs = 10_000,
    startBy = Infinity,
    maxBytes = 65_536,
    signal,
  }: OutboundRequest): Promise<OutboundAnswer> {
    const { origin, pathname, search } = typeof url === 'string' ? new URL(url) : url;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const answer: OutboundAnswer = { status: 0, headers: {}, text: '', cut: false };
      const chunks: Buffer[] = [];
      let bytes = 0;
      let exchange: Dispatcher.DispatchController | undefined;
      let over: Error | undefined;

      const finish = (error?: Error): void => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        // The status is the verdict; a body that never ends does not undo it.
        if (error && answer.status < 200) return reject(error);
        if (bytes > 0) answer.text = Buffer.concat(chunks).toString('utf8', 0, maxBytes);
        answer.cut = error !== undefined;
        resolve(answer);
      };
      const giveUp = (error: Error): void => {
        finish((over = error));
        exchange?.abort(error);
      };
      const onAbort = (): void => giveUp(signal!.reason as Error);
      const timer = setTimeout(
        () => giveUp(new NoAnswerError(`no answer within ${timeoutMs} ms`)),
        timeoutMs,
      );
      signal?.addEventListener('abort', onAbort);

      this.#agent.dispatch(
        { origin, path: pathname + search, method, headers, body },
        {
          onRequestStart(controller) {
            if (Date.now() > startBy) over ??= new Error('the request could not start in time');
            if (over) controller.abort(over);
            else exchange = controller;
          },
          onResponseStart(_controller, status, received) {
            answer.status = status;
            answer.headers = received;
            answer.retryAfterMs = retryAfterMs(received['retry-after']?.toString());
          },
          onResponseData(_controller, chunk) {
            chunks.push(chunk);
            if ((bytes += chunk.length) > maxBytes) giveUp(new Error('the answer is too long'));
          },
          onResponseEnd: () => finish(),
          onResponseError: (_controller, error) => finish(error),
        },
      );
    });
  }

  close(): Promise<void> {
    return this.#agent.destroy();
  }
}

/** Headers that a tenant wants sent along, such as its own authorisation. */
export const extraHeaders = z
  .record(
    z
      .string()
      .regex(/^[\w-]{1,100}$/, 'is not a header name')
      .refine(
        (name) =>
          !/^(host|content-(length|type)|transfer-encoding|connection|upgrade|expect|keep-alive|idempotency-key|webhook-.*)$/i.test(
            name,
          ),
        'is set by Milepost',
      ),
    z
      .string()
      .max(4000)
      .regex(/^[ -~]*$/, 'must be printable ASCII on one line'),
  )
  .refine((headers) => Object.keys(headers).length <= 20, 'at most 20 headers');
