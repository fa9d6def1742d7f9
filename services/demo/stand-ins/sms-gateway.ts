import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { Reply } from '../../base/http/reply.ts';
import { type ProviderServer, startProviderServer } from './provider-server.ts';
import { Received } from './received.ts';

export const E164 = /^\+[1-9]\d{6,14}$/;
const sms = z.strictObject({ id: z.string(), to: z.string(), text: z.string().min(1) });

export interface GatewayStandIn extends ProviderServer {
  token: string;
  /** Repeats too, so that a test sees them. */
  received: Received<z.infer<typeof sms>>;
  /** Numbers, each with the status that it gets. */
  refusals: Map<string, number>;
}

export async function startGateway(): Promise<GatewayStandIn> {
  const token = randomUUID();
  const received: GatewayStandIn['received'] = new Received();
  const refusals = new Map<string, number>();
  const server = await startProviderServer(({ method, headers }, body) => {
    if (headers.authorization !== `Bearer ${token}`) return new Reply(401, 'wrong token');
    if (method !== 'POST' || headers['content-type'] !== 'application/json')
      return new Reply(415, 'POST JSON');
    const given = sms.parse(JSON.parse(body.toString()));
    if (headers['idempotency-key'] !== given.id) return new Reply(400, 'Idempotency-Key must be the id');
    const refusal = E164.test(given.to) ? refusals.get(given.to) : 422;
    if (refusal) return new Reply(refusal, 'cannot send to this number');
    received.add(given, body.length);
    return new Reply(202, 'queued');
  });
  return { ...server, token, received, refusals };
}
