import { once } from 'node:events';
import { type IncomingMessage, request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { hostname } from 'node:os';
import { text } from 'node:stream/consumers';
import { findInstance, type Target } from './find-instance.ts';
import { plain } from './output.ts';
import { UsageError } from './usage.ts';

type Query = Record<string, string | number | boolean | undefined>;

interface Call {
  query?: Query;
  body?: unknown;
}

/** A path in which every value is escaped. */
export const path = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

async function* textOf(response: IncomingMessage, { origin }: URL): AsyncGenerator<string> {
  try {
    yield* response.setEncoding('utf8') as AsyncIterable<string>;
  } catch (cause) {
    if (cause !== response.errored) throw cause;
    throw new Error(`The connection to ${origin} broke before the answer was whole; try again.`, { cause });
  }
}

/** The instance's HTTP API. It is on `node:http`, which loads at once and lets `wait` and `tail` take any time. */
export class Api {
  readonly target: Target;

  constructor(target: Target) {
    this.target = target;
  }

  static async find({ data }: { data?: string }): Promise<Api> {
    return new Api(await findInstance(data));
  }

  async open(method: string, route: string, { query = {}, body }: Call = {}): Promise<AsyncIterable<string>> {
    const url = new URL(this.target.url + route);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    const operator = `${process.env.USER ?? 'someone'}@${hostname()}`.replace(/[^ -~]/g, '?');
    const headers = { authorization: `Bearer ${this.target.key}`, 'milepost-operator': operator };
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, { method, headers });
    // Once there is an answer, its reader hears of a broken connection.
    request.on('error', () => {});

    const [response] = (await once(request.end(JSON.stringify(body)), 'response').catch(
      (error: NodeJS.ErrnoException) => {
        throw new Error(
          `Cannot reach Milepost at ${url.origin} (${error.code ?? error.message}). Is it running?`,
        );
      },
    )) as [IncomingMessage];
    if (response.statusCode! < 300) return textOf(response, url);

    const problem =
      response.headers['content-type'] === 'application/problem+json' &&
      (JSON.parse(await text(response)) as { detail: string; errors?: unknown });
    if (!problem)
      throw new Error(`${url.origin} answered ${response.resume().statusCode}, and not as Milepost does.`);
    throw new (problem.errors ? UsageError : Error)(
      plain(problem.detail).replace('add ?tenant=NAME', 'add --tenant'),
      { cause: problem },
    );
  }

  async call<Answer>(method: string, route: string, call?: Call): Promise<Answer> {
    return JSON.parse((await text(await this.open(method, route, call))) || 'null') as Answer;
  }

  /** A link that opens the console signed in with this key, or as a user. */
  async consoleLink(user?: string): Promise<string> {
    return (await this.call<{ url: string }>('POST', '/v1/console-links', { body: { user } })).url;
  }

  /** The items of a list, page after page, up to `limit`. */
  async list<Item>(route: string, query: Query = {}, limit = Infinity): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.call<{ items: Item[]; next: string | null }>('GET', route, {
        query: { ...query, cursor, limit: Math.min(1000, limit - items.length) },
      });
      items.push(...page.items);
      cursor = page.next ?? undefined;
    } while (cursor && items.length < limit);
    return items;
  }
}
