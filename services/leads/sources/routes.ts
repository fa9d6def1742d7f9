import { randomBytes } from 'node:crypto';
import type { Document } from 'mongodb';
import { z } from 'zod';
import { found, HttpError } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { idParams, pageOf, paging, text } from '../../base/http/shapes.ts';
import { newId } from '../../base/ids.ts';
import type { Platform } from '../../base/job.ts';
import { newestFirst } from '../../base/newest-first.ts';
import { fullMapping } from './mapping.ts';
import { mapping, secret, shown, shownWithSecret } from './shapes.ts';
import { type Form, FORMS } from './signature.ts';
import type { Sources, StoredSource } from './store.ts';

const KEPT_SECRETS = 4;
const live = { removedAt: { $exists: false } };

export function sourceRoutes({ publicUrl, secrets }: Platform, sources: Sources): Route[] {
  const { collection } = sources;
  const one = { path: '/v1/lead-sources/{id}', access: 'manage', params: idParams } as const;

  const show = ({ _id: id, name, form, mapping, createdAt }: StoredSource): object => ({
    id,
    url: `${publicUrl}/v1/lead-sources/${id}/leads`,
    name,
    form,
    mapping: fullMapping(form, mapping),
    createdAt,
  });
  const read = async (tenant: string, _id: string): Promise<StoredSource> =>
    found(await collection.findOne({ _id, tenant, ...live }), `lead source ${_id}`);

  async function change(tenant: string, _id: string, update: Document | Document[]): Promise<object> {
    const changed = await collection.findOneAndUpdate({ _id, tenant, ...live }, update, {
      returnDocument: 'after',
    });
    sources.remember(found(changed, `lead source ${_id}`));
    return show(changed!);
  }

  function sealSecret(form: Form, given?: string): { sealed: string; made?: string } {
    if (form === 'standard-webhooks' && given && !/^(whsec_)?[\w+/-]{16,}={0,2}$/.test(given))
      throw new HttpError(422, 'secret: a Standard Webhooks secret is whsec_ and a key in base64');
    const made = given ? undefined : `whsec_${randomBytes(24).toString('base64')}`;
    return { sealed: secrets.seal(given ?? made), made };
  }

  return [
    route({
      method: 'POST',
      path: '/v1/lead-sources',
      summary: 'Add a source, which posts signed leads to its own URL',
      access: 'manage',
      body: z.strictObject({
        name: text(200),
        secret,
        form: z.enum(FORMS).default('default'),
        mapping: mapping.default({}),
      }),
      status: 201,
      answer: shownWithSecret,
      idempotent: 'stored',
      async handle({ tenant, body }) {
        const { sealed, made } = sealSecret(body.form, body.secret);
        const stored = {
          ...body,
          _id: newId('src'),
          tenant,
          secret: sealed,
          earlier: [],
          createdAt: new Date(),
        };
        await collection.insertOne(stored);
        sources.remember(stored);
        return { ...show(stored), secret: made };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/lead-sources',
      summary: 'List the lead sources',
      access: 'read',
      query: z.object(paging),
      answer: pageOf(shown),
      handle: ({ tenant, query }) => newestFirst(collection, { tenant, ...live }, 'createdAt', query, show),
    }),
    route({
      ...one,
      method: 'GET',
      summary: 'Read a lead source',
      access: 'read',
      answer: shown,
      handle: async ({ tenant, params }) => show(await read(tenant, params.id)),
    }),
    route({
      ...one,
      method: 'PATCH',
      summary: "Change a source's name, or the named fields of its mapping",
      body: z.strictObject({ name: text(200), mapping }).partial(),
      answer: shown,
      handle({ tenant, params, body: { name, mapping = {} } }) {
        const paths = Object.entries(mapping).map(([field, at]) => [`mapping.${field}`, at] as const);
        return change(tenant, params.id, { $set: { name, ...Object.fromEntries(paths) } });
      },
    }),
    route({
      ...one,
      method: 'POST',
      path: '/v1/lead-sources/{id}/rotate',
      summary: "Change a source's secret; the old one still counts during the overlap",
      body: z.strictObject({ secret, overlapSeconds: z.int().min(0).max(2_592_000).default(86_400) }),
      answer: shownWithSecret,
      idempotent: 'stored',
      async handle({ tenant, params: { id }, body }) {
        const { sealed, made } = sealSecret((await read(tenant, id)).form, body.secret);
        const until = new Date(Date.now() + body.overlapSeconds * 1000);
        // No older secret outlives this overlap, so an overlap of 0 shuts out all of them.
        const shortened = { secret: '$$this.secret', until: { $min: ['$$this.until', until] } };
        const all = [{ $map: { input: '$earlier', in: shortened } }, [{ secret: '$secret', until }]];
        const earlier = { $slice: [{ $concatArrays: all }, -KEPT_SECRETS] };
        return { ...(await change(tenant, id, [{ $set: { secret: sealed, earlier } }])), secret: made };
      },
    }),
    route({
      ...one,
      method: 'DELETE',
      summary: 'Remove a source; its leads stay',
      async handle({ tenant, params }) {
        await change(tenant, params.id, { $set: { removedAt: new Date() } });
      },
    }),
  ];
}
