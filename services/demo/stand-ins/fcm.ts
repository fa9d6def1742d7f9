import { generateKeyPair, randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { z } from 'zod';
import { Reply } from '../../base/http/reply.ts';
import { verifiedClaims } from './jwt.ts';
import { formOf, type ProviderServer, startProviderServer } from './provider-server.ts';
import { Received } from './received.ts';

const PROJECT = 'milepost-demo';
const ACCOUNT = `courier@${PROJECT}.example`;
const STATUSES = {
  INVALID_ARGUMENT: [400, 'INVALID_ARGUMENT'],
  THIRD_PARTY_AUTH_ERROR: [401, 'UNAUTHENTICATED'],
  SENDER_ID_MISMATCH: [403, 'PERMISSION_DENIED'],
  UNREGISTERED: [404, 'NOT_FOUND'],
  QUOTA_EXCEEDED: [429, 'RESOURCE_EXHAUSTED'],
} as const;

const strings = z.record(z.string(), z.string());
const ttl = z
  .string()
  .regex(/^\d+s$/)
  .refine((text) => parseInt(text) <= 2_419_200);
const fcmMessage = z.strictObject({
  token: z.string(),
  notification: z.strictObject({ title: z.string(), body: z.string() }),
  data: z.record(z.string().regex(/^(?!from$|message_type$|gcm|google)/), z.string()).optional(),
  android: z
    .strictObject({ ttl, notification: z.strictObject({ tag: z.string() }) })
    .partial()
    .optional(),
  apns: z.strictObject({ headers: strings }).optional(),
  webpush: z.strictObject({ headers: strings }).optional(),
});

export interface FcmStandIn extends ProviderServer {
  /** The service account's JSON. */
  credentials: string;
  received: Received<z.infer<typeof fcmMessage>>;
  /** Device tokens, each with its error: `UNREGISTERED` for a dead one. */
  refusals: Map<string, keyof typeof STATUSES>;
  /** The OAuth2 tokens that were given out. Clearing it revokes them. */
  accessTokens: Set<string>;
}

const failure = (code: number, status: string, message: string, details?: object[]): Reply =>
  Reply.json(code, { error: { code, message, status, details } });

function fcmFailure(errorCode: keyof typeof STATUSES, message: string): Reply {
  const [code, status] = STATUSES[errorCode];
  return failure(code, status, message, [
    { '@type': 'type.googleapis.com/google.firebase.fcm.v1.FcmError', errorCode },
  ]);
}

/** FCM's HTTP v1 `messages:send`, and Google's token endpoint. */
export async function startFcm(): Promise<FcmStandIn> {
  const { publicKey, privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  const received: FcmStandIn['received'] = new Received();
  const refusals: FcmStandIn['refusals'] = new Map();
  const accessTokens = new Set<string>();

  function grant(
    { grant_type: type, assertion = '' }: Record<string, string | undefined>,
    audience: string,
  ): Reply {
    if (type !== 'urn:ietf:params:oauth:grant-type:jwt-bearer')
      return Reply.json(400, { error: 'unsupported_grant_type' });
    const claims = verifiedClaims(assertion, 'RS256', publicKey, 3600);
    if (claims?.iss !== ACCOUNT || claims.aud !== audience)
      return Reply.json(400, { error: 'invalid_grant' });
    if (claims.scope !== 'https://www.googleapis.com/auth/firebase.messaging')
      return Reply.json(400, { error: 'invalid_scope' });
    const token = randomUUID();
    accessTokens.add(token);
    return Reply.json(200, { access_token: token, expires_in: 3599, token_type: 'Bearer' });
  }

  function send(body: Buffer): Reply {
    const parsed = z.strictObject({ message: fcmMessage }).safeParse(JSON.parse(body.toString()));
    if (!parsed.success) return failure(400, 'INVALID_ARGUMENT', z.prettifyError(parsed.error));
    const { message } = parsed.data;
    if (Buffer.byteLength(JSON.stringify([message.notification, message.data])) > 4096)
      return fcmFailure('INVALID_ARGUMENT', 'Message is too big');
    if (!/^[\w:-]+$/.test(message.token))
      return fcmFailure('INVALID_ARGUMENT', 'The registration token is not a valid FCM registration token');
    const refusal = refusals.get(message.token);
    if (refusal) return fcmFailure(refusal, 'The message was refused.');
    received.add(message, body.length);
    return Reply.json(200, { name: `projects/${PROJECT}/messages/${received.count}` });
  }

  const server = await startProviderServer((request, body, ownUrl) => {
    const call = `${request.method} ${request.url}`;
    if (call === 'POST /token') return grant(formOf(request, body), `${ownUrl}/token`);
    if (call !== `POST /v1/projects/${PROJECT}/messages:send`)
      return failure(404, 'NOT_FOUND', 'No such project.');
    if (!accessTokens.has(/^Bearer (.+)/.exec(request.headers.authorization ?? '')?.[1] ?? ''))
      return failure(401, 'UNAUTHENTICATED', 'Request had invalid authentication credentials.');
    return send(body);
  });

  const credentials = JSON.stringify({
    type: 'service_account',
    project_id: PROJECT,
    client_email: ACCOUNT,
    private_key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    token_uri: `${server.url}/token`,
  });
  return { ...server, credentials, received, refusals, accessTokens };
}
