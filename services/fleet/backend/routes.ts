import { z } from 'zod';
import { extraHeaders } from '../../base/http/outbound.ts';
import { found } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { newId } from '../../base/ids.ts';
import type { Platform } from '../../base/job.ts';
import { newWebhookSecret } from '../../base/webhook-signing.ts';
import { type Backend, backendsOf } from './backends.ts';
import { removeBackend } from './erase.ts';
import { type BackendStatus, statusOf, statusShape } from './status.ts';

const PATH = '/v1/backend';
const MISSING = `backend; set one with PUT ${PATH}`;

// An interval touches two slots of each truck, so 10,000 trucks take four such requests, each under 1 MB.
const DEFAULT_BATCH_SIZE = 5000;
// Even with the longest truck ids, a batch fits in a MongoDB document.
const MAX_BATCH_SIZE = 10_000;

const secretShape = z
  .templateLiteral(['whsec_', z.base64()], 'must be whsec_ and then 24 to 64 bytes in base64')
  .refine(({ length }) => length >= 38 && length <= 94, 'must hold 24 to 64 bytes');

export function backendRoutes(platform: Platform): Route[] {
  const { db, guard, secrets } = platform;
  const backends = backendsOf(db);
  const options = { projection: { batch: 0 }, returnDocument: 'after' } as const;
  const show = (backend: Backend | null): Promise<BackendStatus> =>
    statusOf(platform, found(backend, MISSING));

  const ask = async (_id: string, more: Partial<Backend> = {}): Promise<BackendStatus> =>
    show(
      await backends.findOneAndUpdate(
        { _id, active: true },
        { $set: { dueAt: new Date(), ...more }, $inc: { asked: 1 } },
        options,
      ),
    );

  return [
    route({
      method: 'PUT',
      path: PATH,
      summary: 'Set the backend that gets the changed slots; a new URL gets the whole windows first',
      access: 'manage',
      body: z.strictObject({
        url: guard.url,
        headers: extraHeaders.nullish(),
        intervalSeconds: z.int().min(1).max(86_400).default(300),
        batchSize: z.int().min(1).max(MAX_BATCH_SIZE).default(DEFAULT_BATCH_SIZE),
        timeoutSeconds: z.int().min(1).max(300).default(30),
        secret: secretShape.optional().describe('Default: the present one, or else a new one.'),
      }),
      answer: statusShape.extend({ secret: z.string() }),
      async handle({ tenant, body: { headers, secret, ...settings } }) {
        const sameUrl = { $eq: ['$url', { $literal: settings.url }] };
        const ifSameUrl = (field: string, otherwise = '$$REMOVE'): object => ({
          $cond: [sameUrl, field, otherwise],
        });
        const raised = (field: string): object => ({ $add: [{ $ifNull: [field, 0] }, 1] });
        const $set = {
          ...settings,
          active: true,
          headers: secrets.seal(headers ?? {}),
          secret: secret ? secrets.seal(secret) : { $ifNull: ['$secret', secrets.seal(newWebhookSecret())] },
          load: ifSameUrl('$load', newId('load')),
          notBefore: ifSameUrl('$notBefore'),
          failing: ifSameUrl('$failing'),
          dueAt: new Date(),
          revision: raised('$revision'),
          asked: raised('$asked'),
        };
        const update = [{ $set }, { $unset: ['shrunk', 'removedAt'] }];
        const backend = await backends.findOneAndUpdate({ _id: tenant }, update, {
          ...options,
          upsert: true,
        });
        return { ...(await show(backend)), secret: secrets.open(backend!.secret) };
      },
    }),
    route({
      method: 'GET',
      path: PATH,
      summary: "Read the backend's settings, backlog and last error",
      access: 'read',
      answer: statusShape,
      handle: async ({ tenant }) => show(await backends.findOne({ _id: tenant, active: true }, options)),
    }),
    route({
      method: 'DELETE',
      path: PATH,
      summary: 'Stop the sync, and drop what is pending',
      access: 'manage',
      handle: async ({ tenant }) => void found((await removeBackend(db, tenant)) || null, MISSING),
    }),
    route({
      method: 'POST',
      path: `${PATH}/sync`,
      summary: 'Send what is pending now',
      access: 'manage',
      status: 202,
      answer: statusShape,
      handle: ({ tenant }) => ask(tenant),
    }),
    route({
      method: 'POST',
      path: `${PATH}/resend`,
      summary: 'Send every slot of the windows again',
      access: 'manage',
      status: 202,
      answer: statusShape,
      handle: ({ tenant }) => ask(tenant, { load: newId('load') }),
    }),
  ];
}
