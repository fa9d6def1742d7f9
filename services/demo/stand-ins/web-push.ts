import { createECDH, createPublicKey, type ECDH, hash, randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Reply } from '../../base/http/reply.ts';
import { verifiedClaims } from './jwt.ts';
import { type ProviderServer, startProviderServer } from './provider-server.ts';
import { decryptPush } from './push-decryption.ts';
import { Received } from './received.ts';

export interface WebPushStandIn extends ProviderServer {
  /** A valid subscription. The same name gives the same one. */
  subscribe(name?: string): { endpoint: string; keys: { p256dh: string; auth: string } };
  received: Received<{
    endpoint: string;
    payload: unknown;
    ttl: number;
    vapidKey: string;
    vapidToken: string;
  }>;
  /** Endpoints, each with the status that it gets: 410 for a dead one. */
  refusals: Map<string, number>;
}

const MAX_BODY_BYTES = 4096;
const DAY_S = 86_400;

// Keys follow from the endpoint, so nothing is kept for a subscription.
function browserAt(endpoint: string): { curve: ECDH; auth: Buffer } {
  const curve = createECDH('prime256v1');
  curve.setPrivateKey(hash('sha256', `key ${endpoint}`, 'buffer'));
  return { curve, auth: hash('sha256', `auth ${endpoint}`, 'buffer').subarray(0, 16) };
}

/** RFC 8292: the token is signed by the key beside it, is meant for this service, and names a contact. */
function vouches(token: string, key: string, origin: string): boolean {
  const point = Buffer.from(key, 'base64url');
  const [x, y] = [1, 33].map((start) => point.toString('base64url', start, start + 32));
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const claims = verifiedClaims(token, 'ES256', publicKey, DAY_S);
  return claims?.aud === origin && /^(mailto|https):/.test(claims.sub ?? '');
}

/** A push service (RFC 8030), and the browsers behind it. */
export async function startWebPush(): Promise<WebPushStandIn> {
  const received: WebPushStandIn['received'] = new Received();
  const refusals = new Map<string, number>();
  const vouched = new LRUCache<string, true>({ max: 100, ttl: 60_000 });

  const server = await startProviderServer(({ method, url, headers }, body, origin) => {
    const endpoint = origin + url;
    if (method !== 'POST' || !url!.startsWith('/push/')) return new Reply(404);
    const [login, vapidToken, vapidKey] =
      /^vapid t=([\w.-]+), ?k=([\w-]+)$/.exec(headers.authorization ?? '') ?? [];
    if (!login || !vapidToken || !vapidKey) return new Reply(401, 'VAPID is required');
    if (!vouched.has(login)) {
      if (!vouches(vapidToken, vapidKey, origin)) return new Reply(403, 'the VAPID token is invalid');
      vouched.set(login, true);
    }
    if (!/^\d+$/.test(String(headers.ttl))) return new Reply(400, 'TTL is required');
    if (headers['content-encoding'] !== 'aes128gcm') return new Reply(400, 'the encoding must be aes128gcm');
    if (body.length > MAX_BODY_BYTES) return new Reply(413);
    const refusal = refusals.get(endpoint);
    if (refusal) return new Reply(refusal);

    const { curve, auth } = browserAt(endpoint);
    const payload: unknown = JSON.parse(decryptPush(body, curve, auth));
    received.add(
      { endpoint, payload, ttl: Number(headers.ttl), vapidKey, vapidToken },
      body.length + login.length,
    );
    return new Reply(201, '', { location: `${origin}/message/${received.count}` });
  });

  return {
    ...server,
    received,
    refusals,
    subscribe(name = randomUUID()) {
      const endpoint = `${server.url}/push/${encodeURIComponent(name)}`;
      const { curve, auth } = browserAt(endpoint);
      return {
        endpoint,
        keys: { p256dh: curve.getPublicKey('base64url'), auth: auth.toString('base64url') },
      };
    },
  };
}
