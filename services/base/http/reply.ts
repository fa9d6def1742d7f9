import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';

type Body = string | Buffer | AsyncIterable<string>;

/** An answer that is more than a JSON value with the route's usual status. */
export class Reply {
  readonly status: number;
  readonly body: Body;
  readonly headers: OutgoingHttpHeaders;

  constructor(status: number, body: Body = '', headers: OutgoingHttpHeaders = {}) {
    this.status = status;
    this.body = body;
    this.headers = headers;
  }

  static json(status: number, value: unknown): Reply {
    return value === undefined ? new Reply(status) : Reply.jsonText(status, JSON.stringify(value));
  }

  static jsonText(status: number, text: string): Reply {
    return new Reply(status, text, { 'content-type': 'application/json' });
  }

  static download(name: string, contentType: string, body: Body): Reply {
    return new Reply(200, body, {
      'content-type': contentType,
      'content-disposition': `attachment; filename="${name}"`,
    });
  }

  /** A stream that fails later breaks the connection, so that a cut answer never looks whole. */
  send(response: ServerResponse): Promise<void> | undefined {
    const { status, body, headers } = this;
    headers['x-content-type-options'] = 'nosniff';
    if (typeof body === 'string' || Buffer.isBuffer(body)) {
      if (status !== 204) headers['content-length'] = Buffer.byteLength(body);
      response.writeHead(status, headers).end(body);
      return undefined;
    }
    response.writeHead(status, headers).flushHeaders();
    return pipeline(body, response);
  }
}
