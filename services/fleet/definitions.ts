import type { Collection, Db, Filter } from 'mongodb';
import { z } from 'zod';
import { found, HttpError } from '../base/http/problem.ts';
import { route, type Route } from '../base/http/route.ts';
import { idParams, isoTime, pageOf, paging } from '../base/http/shapes.ts';
import { newId } from '../base/ids.ts';
import type { JobPart } from '../base/job.ts';
import { newestFirst } from '../base/newest-first.ts';

/** A geofence or an alert rule, as stored. */
export interface Definition<Fields> {
  _id: string;
  tenant: string;
  createdAt: Date;
  fields: Fields;
  /** What it counts for against a limit on all of the tenant's together. */
  size?: number;
}

export type Defined<Fields> = Fields & { id: string };

export const stamp = { id: z.string(), createdAt: isoTime };

export interface DefinitionKind<Fields> {
  collection: Collection<Definition<Fields>>;
  noun: string;
  path: string;
  idPrefix: string;
  most: number;
  body: z.ZodType<Fields>;
  /** The body with `stamp`. */
  answer: z.ZodType;
  sizeOf?(fields: Fields): number;
  /** Throws if the tenant may not have it. `id` is that of the one that it replaces. */
  check?(tenant: string, fields: Fields, id?: string): Promise<void>;
  beforeReplace?(tenant: string, id: string, fields: Fields): Promise<void>;
}

/** For each tenant, a mark that changes whenever one of its definitions does. */
export const editionsOf = (db: Db): Collection<{ _id: string; edition: string }> =>
  db.collection('fleetEditions');

export async function newEdition(db: Db, tenant: string): Promise<void> {
  await editionsOf(db).updateOne({ _id: tenant }, { $set: { edition: newId('e') } }, { upsert: true });
}

export async function allDefined<Fields>(
  collection: Collection<Definition<Fields>>,
  tenant: string,
): Promise<Defined<Fields>[]> {
  const stored = await collection.find({ tenant }).toArray();
  return stored.map(({ _id, fields }) => ({ ...fields, id: _id }));
}

/** The routes that create, list, read, replace and delete one kind of definition. */
export function definitionPart<Fields>(db: Db, kind: DefinitionKind<Fields>): JobPart {
  const { noun, path, body, answer, most } = kind;
  const collection = kind.collection as unknown as Collection<Definition<unknown>>;
  const one = { path: `${path}/{id}`, params: idParams };
  const own = (tenant: string, _id: string): Filter<Definition<unknown>> => ({ tenant, _id });
  const sized = (fields: Fields): { fields: Fields; size?: number } => ({
    fields,
    size: kind.sizeOf?.(fields),
  });
  const show = ({ _id, createdAt, fields }: Definition<unknown>): object => ({
    id: _id,
    ...(fields as object),
    createdAt,
  });

  async function changed(tenant: string, stored: Definition<unknown> | null): Promise<object> {
    const shown = show(found(stored, `such ${noun}`));
    await newEdition(db, tenant);
    return shown;
  }

  const routes: Route[] = [
    route({
      method: 'POST',
      path,
      summary: `Create one ${noun}`,
      access: 'manage',
      body,
      status: 201,
      answer,
      idempotent: 'stored',
      async handle({ tenant, body: fields }) {
        await kind.check?.(tenant, fields);
        if ((await collection.countDocuments({ tenant })) >= most)
          throw new HttpError(409, `A tenant can have ${most} ${noun}s; delete one first.`);
        const stored = { _id: newId(kind.idPrefix), tenant, createdAt: new Date(), ...sized(fields) };
        await collection.insertOne(stored);
        return changed(tenant, stored);
      },
    }),
    route({
      method: 'GET',
      path,
      summary: `List the ${noun}s, newest first`,
      access: 'read',
      query: z.object(paging),
      answer: pageOf(answer),
      handle: ({ tenant, query }) => newestFirst(collection, { tenant }, 'createdAt', query, show),
    }),
    route({
      ...one,
      method: 'GET',
      summary: `Read one ${noun}`,
      access: 'read',
      answer,
      handle: async ({ tenant, params }) =>
        show(found(await collection.findOne(own(tenant, params.id)), `such ${noun}`)),
    }),
    route({
      ...one,
      method: 'PUT',
      summary: `Replace one ${noun}`,
      access: 'manage',
      body,
      answer,
      async handle({ tenant, params, body: fields }) {
        await kind.check?.(tenant, fields, params.id);
        await kind.beforeReplace?.(tenant, params.id, fields);
        const options = { returnDocument: 'after' } as const;
        const update = { $set: sized(fields) };
        return changed(tenant, await collection.findOneAndUpdate(own(tenant, params.id), update, options));
      },
    }),
    route({
      ...one,
      method: 'DELETE',
      summary: `Delete one ${noun}`,
      access: 'manage',
      async handle({ tenant, params }) {
        await changed(tenant, await collection.findOneAndDelete(own(tenant, params.id)));
      },
    }),
  ];
  return {
    routes,
    prepare: async () => void (await collection.createIndex({ tenant: 1, createdAt: -1, _id: -1 })),
  };
}
