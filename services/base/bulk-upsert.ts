import type { Collection } from 'mongodb';
import { z } from 'zod';
import { PermanentError, type Rejection } from '../../sdk/index.ts';
import { acceptance } from './http/acceptance.ts';
import { HttpError } from './http/problem.ts';
import { route, type Route } from './http/route.ts';
import { invalid, rejections } from './http/shapes.ts';
import type { Revised } from './replace-all.ts';
import { revise } from './revise.ts';

/** Stores a tenant's unchecked items, and gives those that it refused. */
export type Upsert = (tenant: string, items: unknown[]) => Promise<Rejection[]>;

export interface UpsertRules<Item, Doc> {
  shape: z.ZodType<Item>;
  keyOf(item: Item): string;
  /** The document with the item worked in, as for `revise`. A `PermanentError` rejects the item. */
  apply(stored: Doc | undefined, item: Item, key: string): Doc;
}

// Small enough that checking a chunk does not hold up other requests.
const CHUNK = 1000;
const MAX_ITEMS = 500_000;

/** One bad item never rejects its neighbours, and items with the same key are applied in order. */
export async function upsertAll<Item, Doc extends Revised>(
  collection: Collection<Doc>,
  items: unknown[],
  rules: UpsertRules<Item, Doc>,
): Promise<Rejection[]> {
  const reasons = new Map<number, string>();

  for (let start = 0; start < items.length; start += CHUNK) {
    const byKey = new Map<string, { index: number; item: Item }[]>();
    for (let index = start; index < Math.min(start + CHUNK, items.length); index++) {
      const { data: item, error } = rules.shape.safeParse(items[index]);
      if (error) {
        reasons.set(index, invalid(422, error).message);
        continue;
      }
      const key = rules.keyOf(item);
      if (!byKey.get(key)?.push({ index, item })) byKey.set(key, [{ index, item }]);
    }
    // Without a good item there is no write to wait for, and so no turn for other requests.
    if (byKey.size === 0) await new Promise(setImmediate);

    await revise(collection, [...byKey.keys()], (stored, key) => {
      let document = stored;
      for (const { index, item } of byKey.get(key)!) {
        try {
          document = rules.apply(document, item, key);
          reasons.delete(index);
        } catch (error) {
          if (!(error instanceof PermanentError)) throw error;
          reasons.set(index, error.message);
        }
      }
      return document;
    });
  }
  return [...reasons].map(([index, reason]) => ({ index, reason }));
}

/** `PUT` of a list. `item` only documents it; `upsert` does the checking. */
export function upsertRoute(path: string, summary: string, item: z.ZodType, upsert: Upsert): Route {
  return route({
    method: 'PUT',
    path,
    summary,
    access: 'manage',
    body: z.array(item),
    unchecked: 'json',
    answer: z.object({ accepted: z.int(), rejected: rejections }),
    async handle({ tenant, body }) {
      if (!Array.isArray(body)) throw new HttpError(422, 'The body must be a list, also for one item.');
      if (body.length > MAX_ITEMS)
        throw new HttpError(413, `The list has over ${MAX_ITEMS} items; send it in parts.`);
      return acceptance(body.length, await upsert(tenant, body));
    },
  });
}
