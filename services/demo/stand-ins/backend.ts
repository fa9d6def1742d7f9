import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import { Reply } from '../../base/http/reply.ts';
import { sameSecret } from '../../base/secrets.ts';
import { newWebhookSecret, signedHeaders, webhookKey } from '../../base/webhook-signing.ts';
import { startProviderServer } from './provider-server.ts';
import { Received } from './received.ts';

const time = z.iso.datetime();
const locationShape = z.looseObject({
  truck: z.string(),
  slot: time,
  at: time,
  lat: z.number(),
  lon: z.number(),
});
const bodyShape = z.strictObject({ locations: z.array(locationShape).min(1) });
type Location = z.infer<typeof locationShape>;

export interface BackendRequest {
  at: number;
  headers: IncomingHttpHeaders;
  body: string;
  locations: Location[];
  /** Writes the locations to `rows`. */
  store: () => void;
}

export interface BackendStandIn {
  url: string;
  /** To give to `PUT /v1/backend`; requests with another signature get 401. */
  secret: string;
  /** By truck and slot. The last write wins, as in the simplest of backends. */
  rows: Map<string, Location>;
  requests: Received<BackendRequest>;
  /** Every broken promise: an overlap, a key with other bytes, an older fix over a newer one. */
  faults: string[];
  /** A test may replace it. The request counts as open until it ends, whatever becomes of the connection. */
  respond: (request: BackendRequest) => Reply | Promise<Reply>;
  close(): Promise<void>;
}

export function storeAndConfirm({ store }: BackendRequest): Reply {
  store();
  return new Reply(204);
}

/** A company's own backend. A GET shows what it has been sent. */
export async function startBackend(): Promise<BackendStandIn> {
  const secret = newWebhookSecret();
  const rows: BackendStandIn['rows'] = new Map();
  const requests: BackendStandIn['requests'] = new Received();
  const faults: string[] = [];
  let open = 0;

  function isSigned(headers: IncomingHttpHeaders, body: string): boolean {
    const at = Number(headers['webhook-timestamp']) * 1000;
    const signed = signedHeaders([webhookKey(secret)], String(headers['webhook-id']), body, at);
    return sameSecret(signed['webhook-signature']!, String(headers['webhook-signature']));
  }

  function store(locations: Location[]): void {
    for (const location of locations) {
      const id = `${location.truck} ${location.slot}`;
      if (location.at < (rows.get(id)?.at ?? '')) faults.push(`${id} went back to ${location.at}`);
      rows.set(id, location);
    }
  }

  function summary(): Reply {
    const latest = requests.items
      .slice(-20)
      .map(({ at, locations }) => ({ at: new Date(at), slots: locations.length }));
    return Reply.json(200, { slots: rows.size, requests: requests.count, latest: latest.reverse() });
  }

  const server = await startProviderServer(async ({ method, headers }, bytes) => {
    if (method === 'GET') return summary();
    const body = bytes.toString();
    const key = headers['idempotency-key'];
    if (method !== 'PATCH' || headers['content-type'] !== 'application/json' || !key)
      return new Reply(400, 'PATCH JSON, with an Idempotency-Key');
    if (!isSigned(headers, body)) return new Reply(401, 'wrong signature');
    const { locations } = bodyShape.parse(JSON.parse(body));

    const earlier = requests.items.findLast((each) => each.headers['idempotency-key'] === key);
    if (earlier && earlier.body !== body) faults.push(`${String(key)} came again with other bytes`);
    if (++open > 1) faults.push(`${String(key)} overlapped another request`);
    const request = { at: Date.now(), headers, body, locations, store: () => store(locations) };
    requests.add(request, 3 * bytes.length);
    try {
      return await backend.respond(request);
    } finally {
      open--;
    }
  });
  const backend: BackendStandIn = {
    url: `${server.url}/locations`,
    secret,
    rows,
    requests,
    faults,
    respond: storeAndConfirm,
    close: () => server.close(),
  };
  return backend;
}
