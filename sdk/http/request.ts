import {
  AccessDeniedError,
  ConflictError,
  describeError,
  NotFoundError,
  OutageError,
  PermanentError,
  RetryAfterError,
} from '../errors.ts';

const TIMEOUT_MS = 15_000;

const errorsByStatus: Record<number, new (message: string) => Error> = {
  401: AccessDeniedError,
  403: AccessDeniedError,
  404: NotFoundError,
  408: OutageError,
  409: ConflictError,
  429: OutageError,
};

/** The wait that a `Retry-After` header asks for, in either of its forms. */
export function retryAfterMs(header: string | null | undefined, now = Date.now()): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** `fetch`, with every failure as one of the SDK's errors. `alsoFine` lists statuses that the caller reads. */
export async function request(url: string, init: RequestInit, alsoFine: number[] = []): Promise<Response> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS), ...init }).catch(
    unreachable(url),
  );
  if (response.ok || alsoFine.includes(response.status)) return response;

  const problem = (await response.json().catch(() => null)) as { detail?: string; message?: string } | null;
  const message =
    problem?.detail ?? problem?.message ?? `${new URL(url).origin} answered ${response.status}.`;
  const afterMs = retryAfterMs(response.headers.get('retry-after'));
  if (afterMs !== undefined) throw new RetryAfterError(message, afterMs);
  throw new (errorsByStatus[response.status] ?? (response.status >= 500 ? OutageError : PermanentError))(
    message,
  );
}

export async function requestJson<Answer>(
  url: string,
  init: RequestInit,
  alsoFine?: number[],
): Promise<Answer> {
  const response = await request(url, init, alsoFine);
  return (await response.json().catch(unreachable(url))) as Answer;
}

const unreachable = (url: string) => (error: Error) => {
  throw new OutageError(`Cannot reach ${new URL(url).origin}: ${describeError(error.cause ?? error)}`);
};
