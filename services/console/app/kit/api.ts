export type Query = Record<string, string | number | boolean | null | undefined>;

export interface PageOf<Item> {
  items: Item[];
  next: string | null;
}

export interface FieldError {
  field: string;
  message: string;
}

interface Options {
  query?: Query;
  signal?: AbortSignal;
  idempotencyKey?: string;
}

/** A problem document. Status 0 means that no answer came. */
export class ApiError extends Error {
  readonly status: number;
  readonly errors: FieldError[];

  constructor(status: number, detail: string, errors: FieldError[] = []) {
    super(detail);
    this.status = status;
    this.errors = errors;
  }
}

/** Refuses a form's field before anything is sent. */
export const fieldError = (field: string, message: string): ApiError =>
  new ApiError(422, message, [{ field, message }]);

/** A refusal that comes after the body's shape was checked names its fields only in words: `text: …; html: …`. */
const fieldsNamedIn = (detail: string): FieldError[] =>
  detail.split(/; (?=[\w.]+: )/).map((part) => {
    const [, field = '', message = part] = /^([\w.]+): (.+)/s.exec(part) ?? [];
    return { field, message };
  });

/** A path whose values are escaped: path`/v1/trucks/${id}`. */
export const path = (parts: TemplateStringsArray, ...values: (string | number)[]): string =>
  String.raw({ raw: parts }, ...values.map(encodeURIComponent));

/** A path with its query. It keeps the operator's tenant, unless the query has a `tenant` of its own. */
export function href(to: string, query: Query = {}): string {
  const tenant = new URLSearchParams(location.search).get('tenant');
  const given = Object.entries({ tenant, ...query }).filter(([, value]) => value != null && value !== '');
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${to}?${search}` : to;
}

export const SIGNED_OUT = 'milepost:signed-out';
const FOR_NO_TENANT = /^\/v1\/(ops|session|tenants|console|sign-in-links)\b|^\/openapi/;

/** Gives a 2xx response or throws an `ApiError`. A file is sent as it is, any other body as JSON. */
async function request(
  method: string,
  to: string,
  body?: unknown,
  { query, signal, idempotencyKey }: Options = {},
): Promise<Response> {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(href(to, FOR_NO_TENANT.test(to) ? { tenant: null, ...query } : query), {
    method,
    signal,
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      ...(isJson && { 'content-type': 'application/json' }),
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
    },
  }).catch(() => {
    throw new ApiError(0, 'Milepost does not answer. Check the connection, and try again.');
  });
  if (response.ok) return response;
  if (response.status === 401 && to !== '/v1/session') dispatchEvent(new Event(SIGNED_OUT));
  const problem = (await response.json().catch(() => ({}))) as { detail?: string; errors?: FieldError[] };
  const { detail = `The answer was ${response.status}.`, errors = fieldsNamedIn(detail) } = problem;
  throw new ApiError(response.status, detail, errors);
}

const calling =
  (method: string) =>
  async <Answer = unknown>(to: string, body?: unknown, options?: Options): Promise<Answer> => {
    const text = await (await request(method, to, body, options)).text();
    return (text ? JSON.parse(text) : undefined) as Answer;
  };

export const api = {
  get: <Answer>(to: string, query?: Query, signal?: AbortSignal): Promise<Answer> =>
    calling('GET')(to, undefined, { query, signal }),
  /** For a setting that may not be there. */
  getIfAny: <Answer>(to: string, signal?: AbortSignal): Promise<Answer | null> =>
    api
      .get<Answer>(to, {}, signal)
      .catch((error: ApiError) => (error.status === 404 ? null : Promise.reject(error))),
  post: calling('POST'),
  put: calling('PUT'),
  patch: calling('PATCH'),
  delete: calling('DELETE'),

  /** Every item of a list, for a map or a menu. Tables use `PagedTable`. */
  async all<Item>(to: string, query?: Query, signal?: AbortSignal): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | null = null;
    do {
      const page: PageOf<Item> = await api.get(to, { ...query, limit: 1000, cursor }, signal);
      items.push(...page.items);
      cursor = page.next;
    } while (cursor);
    return items;
  },
};
