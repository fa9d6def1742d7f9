import type { Collection, Db } from 'mongodb';
import { z } from 'zod';
import { refuseTruck } from '../../../schemas/locations.ts';
import { type Upsert, upsertAll } from '../../base/bulk-upsert.ts';
import { findById } from '../../base/find-by-id.ts';
import { clearable, text } from '../../base/http/shapes.ts';
import { Lookup } from '../../base/lookup.ts';
import { patched, type Revised } from '../../base/revise.ts';
import { truckKey } from '../history/documents.ts';

/** What a tenant calls a truck. It may be given before the truck's first fix. */
export interface TruckLabel {
  name?: string;
  tags?: string[];
}

export type FindLabel = (tenant: string, truck: string) => Promise<TruckLabel>;

const MAX_TAGS = 50;

/** Under `truckKey`, and apart from the trucks' marks, which the `history` group reads for each batch. */
export const labelsOf = (db: Db): Collection<Revised & TruckLabel> => db.collection('truck_labels');

export const truckId = z.string().superRefine((id, context) => {
  const message = refuseTruck(id);
  if (message) context.addIssue({ code: 'custom', message });
});

export const labelChange = z.strictObject({
  name: clearable(text(200)),
  tags: z.array(text(100)).max(MAX_TAGS).nullish(),
});

export const labelItem = labelChange.extend({ id: z.union([truckId, z.int().transform(String)]) });

export const upsertLabels =
  (db: Db): Upsert =>
  (tenant, items) =>
    upsertAll(labelsOf(db), items, {
      shape: labelItem,
      keyOf: ({ id }) => truckKey(tenant, id),
      apply: (stored, { name, tags }, _id) =>
        patched(stored ?? { _id }, { name, tags: tags && (tags.length > 0 ? [...new Set(tags)] : null) }),
    });

/** For stages: a change shows within a second, and calls that overlap share one query. */
export function labelLookup(db: Db): FindLabel {
  const find = findById(labelsOf(db));
  const known = new Lookup<TruckLabel>(async (key) => {
    const { name, tags } = (await find(key)) ?? {};
    return { name, tags };
  });
  return async (tenant, truck) => (await known.get(truckKey(tenant, truck)))!;
}
