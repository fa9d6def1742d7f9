import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import type { Caller, Rule } from './caller.ts';
import type { KeyPlace } from './key-place.ts';

export const MAX_BODY_BYTES = 5_000_000;

export interface Request<Params, Query, Body> {
  /** Not on public routes. */
  caller: Caller;
  /** The tenant's id, on routes that act for one. */
  tenant: string;
  params: Params;
  query: Query;
  body: Body;
  incoming: IncomingMessage;
  traceparent?: string;
  idempotencyKey?: string;
  /** A signal that aborts when the caller goes away or loses access, or the server stops. */
  gone: () => AbortSignal;
}

export interface Route<Params = unknown, Query = unknown, Body = unknown> extends Rule {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** As in OpenAPI: `/v1/trucks/{id}`. */
  path: string;
  summary: string;
  keyIn?: KeyPlace;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** `json`: the handler checks the body itself, item by item, and `body` only documents it. `bytes`: it gets a Buffer. */
  unchecked?: 'json' | 'bytes';
  /** Documents a body that the handler gets as bytes or reads itself, by its media types. */
  content?: Record<string, z.ZodType>;
  maxBodyBytes?: number;
  /** Default: 200, or 204 where there is no `answer`. */
  status?: number;
  /** The JSON answer, or the media types of any other. */
  answer?: z.ZodType | string[];
  /** `stored`: a repeat with the same `Idempotency-Key` gets the first answer. `derived`: the handler makes its ids from the key. */
  idempotent?: 'stored' | 'derived';
  /** Gives a JSON value or a `Reply`. */
  handle(request: Request<Params, Query, Body>): unknown;
}

export function route<Params, Query, Body>(definition: Route<Params, Query, Body>): Route {
  return definition;
}

export const statusOf = ({ status, answer }: Route): number => status ?? (answer ? 200 : 204);
