import type { IncomingMessage, ServerResponse } from 'node:http';
import { parse as parseQuery } from 'node:querystring';
import { promisify } from 'node:util';
import express from 'express';
import type { Logger } from 'pino';
import { Histogram, type Registry } from 'prom-client';
import type { z } from 'zod';
import { authorise, type Caller, type Gate, isForTenant, sameRights, tenantOf } from './caller.ts';
import { allowOrigins } from './cross-site.ts';
import type { Idempotency } from './idempotency.ts';
import { moveKey } from './key-place.ts';
import { whenGone } from './open-answer.ts';
import { HttpError, problem, toHttpError } from './problem.ts';
import { Reply } from './reply.ts';
import { MAX_BODY_BYTES, type Request, type Route, statusOf } from './route.ts';
import { invalid } from './shapes.ts';

export interface RouterServices {
  gate: Gate;
  idempotency: Idempotency;
  log: Logger;
  metrics?: Registry;
  allowedOrigins?: string[];
  /** Aborts when the server stops, which ends open streams. */
  stopping: AbortSignal;
}

type Incoming = IncomingMessage & { params: object; body?: unknown };

const TRACEPARENT = /^[\da-f]{2}-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;

function check<Value>(
  schema: z.ZodType<Value> | undefined,
  value: unknown,
  status: number,
): Value | undefined {
  const result = schema?.safeParse(value);
  if (result?.error) throw invalid(status, result.error);
  return result?.data;
}

const takesEvents = ({ status, unchecked }: Route): boolean => status === 202 && unchecked !== undefined;

/** Serves routes. It is a bare router: an express app would re-parent each request, at half the speed. */
export function createRouter(routes: Route[], services: RouterServices): express.Router {
  const router = express.Router({ caseSensitive: true });
  if (services.allowedOrigins?.length) router.use(allowOrigins(services.allowedOrigins));
  const seconds = new Histogram({
    name: 'milepost_http_request_seconds',
    help: 'Time to answer a request.',
    labelNames: ['route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.5, 2, 10],
    registers: services.metrics ? [services.metrics] : [],
  });

  const pattern = (path: string): string => path.replace(/\{(\w+)\}/g, ':$1');
  // Routes are tried in turn, so those that take events come first.
  for (const route of routes.toSorted((one, other) => Number(takesEvents(other)) - Number(takesEvents(one))))
    router[route.method.toLowerCase() as 'get'](pattern(route.path), serve(route, services, seconds));
  // After all routes, so that POST /things/import does not hide GET /things/{id}.
  for (const path of new Set(routes.map((each) => each.path))) {
    const allow = routes.flatMap((each) => (each.path === path ? each.method : [])).join(', ');
    router.all(pattern(path), (_request, response) =>
      problem(new HttpError(405, `Use ${allow} here.`, {}, { allow })).send(response),
    );
  }
  return router;
}

function serve(route: Route, { gate, idempotency, log, stopping }: RouterServices, seconds: Histogram) {
  const name = `${route.method} ${route.path}`;
  // Whatever the content type says: `curl -d` calls JSON a form.
  const options = { limit: route.maxBodyBytes ?? MAX_BODY_BYTES, type: () => true };
  const readBody = promisify(
    route.unchecked === 'bytes' ? express.raw(options) : express.json({ ...options, strict: false }),
  );

  async function answer(incoming: Incoming, response: ServerResponse, traceparent?: string): Promise<Reply> {
    const mark = incoming.url!.indexOf('?');
    const query = mark < 0 ? {} : parseQuery(incoming.url!.slice(mark + 1));
    if (route.keyIn) moveKey(route.keyIn, incoming);
    const caller = route.access === 'public' ? undefined : authorise(route, await gate.identify(incoming));
    if (caller) gate.count(caller);
    // Shared caches keep their hands off what was asked with a key, but not with a cookie.
    if (caller && incoming.headers.cookie) response.setHeader('cache-control', 'no-store');
    const tenant =
      caller && isForTenant(route.access) ? await tenantOf(caller, query.tenant, gate) : undefined;
    if (route.body || route.unchecked) await readBody(incoming, response);

    const { body } = incoming;
    incoming.body = undefined; // A large batch must not stay in memory while Kafka acknowledges it.

    const request: Request<unknown, unknown, unknown> = {
      caller: caller as Caller,
      tenant: tenant as string,
      params: check(route.params, incoming.params, 400),
      query: check(route.query, query, 400),
      body: route.unchecked ? body : check(route.body, body ?? {}, 422),
      incoming,
      traceparent,
      idempotencyKey: incoming.headers['idempotency-key'] as string | undefined,
      gone: () =>
        whenGone(
          response,
          stopping,
          async () => !caller || sameRights(caller, await gate.identify(incoming)),
        ),
    };
    const result = await (route.idempotent === 'stored' && request.idempotencyKey
      ? idempotency.once(
          tenant ?? caller?.tenant,
          [caller?.id, incoming.url, request.idempotencyKey],
          request.body,
          () => route.handle(request),
        )
      : route.handle(request));
    return result instanceof Reply ? result : Reply.json(statusOf(route), result);
  }

  return async (incoming: Incoming, response: ServerResponse): Promise<void> => {
    const startedAt = performance.now();
    const given = incoming.headers.traceparent;
    const traceparent = typeof given === 'string' && TRACEPARENT.test(given) ? given : undefined;
    try {
      await (await answer(incoming, response, traceparent)).send(response);
    } catch (error) {
      const known = toHttpError(error);
      // The route's pattern is logged, never the URL, which may hold a key.
      if (!known && !response.closed) log.error({ err: error, route: name, traceparent }, 'request failed');
      if (response.headersSent) response.destroy();
      else
        await problem(
          known ?? new HttpError(500, 'Something went wrong in Milepost; its log has the cause.'),
        ).send(response);
    }
    seconds.observe({ route: name, status: response.statusCode }, (performance.now() - startedAt) / 1000);
    if (traceparent) log.debug({ route: name, status: response.statusCode, traceparent }, 'answered');
  };
}
