import { STATUS_CODES } from 'node:http';
import {
  AccessDeniedError,
  ClosedError,
  ConflictError,
  NotFoundError,
  OutageError,
  PermanentError,
  RetryAfterError,
} from '../../../sdk/index.ts';
import { isMongoOutage } from '../mongo.ts';
import { Reply } from './reply.ts';

export class HttpError extends Error {
  readonly status: number;
  readonly fields: object;
  readonly headers: Record<string, string>;

  constructor(status: number, detail: string, fields: object = {}, headers: Record<string, string> = {}) {
    super(detail);
    this.status = status;
    this.fields = fields;
    this.headers = headers;
  }
}

/** What a caller is told of an error, or nothing if it is a fault in Milepost. */
export function toHttpError(error: unknown): HttpError | undefined {
  if (error instanceof HttpError) return error;
  if (!(error instanceof Error)) return undefined;
  const unavailable = (detail: string): HttpError => new HttpError(503, detail, {}, { 'retry-after': '2' });

  if (error instanceof NotFoundError) return new HttpError(404, error.message);
  if (error instanceof ConflictError) return new HttpError(409, error.message);
  if (error instanceof PermanentError) return new HttpError(422, error.message);
  if (isMongoOutage(error)) return unavailable('MongoDB is unavailable; try again shortly.');
  if ([OutageError, RetryAfterError, AccessDeniedError, ClosedError].some((Kind) => error instanceof Kind)) {
    return unavailable(error.message);
  }

  // From express's body reader and router.
  const { status, type, limit } = error as { status?: number; type?: string; limit?: number };
  if (type === 'entity.too.large')
    return new HttpError(413, `The body is over ${limit} bytes; send it in parts.`);
  if (type === 'entity.parse.failed')
    return new HttpError(400, `The body is not valid JSON: ${error.message}`);
  return status && status >= 400 && status < 500 ? new HttpError(status, error.message) : undefined;
}

export function problem({ status, message, fields, headers }: HttpError): Reply {
  const body = JSON.stringify({
    type: 'about:blank',
    title: STATUS_CODES[status],
    status,
    detail: message,
    ...fields,
  });
  return new Reply(status, body, { 'content-type': 'application/problem+json', ...headers });
}

export function found<Thing>(thing: Thing | null | undefined, what: string): Thing {
  if (thing == null) throw new HttpError(404, `There is no ${what}.`);
  return thing;
}

export function tooOften(detail: string, waitMs: number): HttpError {
  const seconds = Math.max(1, Math.ceil(waitMs / 1000));
  return new HttpError(429, `${detail} Try again in ${seconds} s.`, {}, { 'retry-after': String(seconds) });
}
