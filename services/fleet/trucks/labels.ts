import type { Collection, Db } from 'mongodb';
import { z } from 'zod';
import { refuseTruck } from '../../../schemas/locations.ts';
import { type Upsert, upsertAll } from '../../base/bulk-upsert.ts';
import { findById } from '../../base/find-by-id.ts';
import { clearable, text } from '../../base/http/shapes.ts';
import { Lookup } from '../../base/lookup.ts';
import { byBytes, idsOf } from '../../base/mongo.ts';
import { piecesOf } from '../../base/pieces.ts';
import type { Revised } from '../../base/replace-all.ts';
import { patched, revise } from '../../base/revise.ts';
import { splitTruckKey, truckKey } from '../history/documents.ts';

/** What a tenant calls a truck. It may be given before the truck's first fix. */
export interface TruckLabel {
  name?: string;
  tags?: string[];
}

export interface StoredLabel extends Revised, TruckLabel {
  tenant: string;
  search: string;
  suffixes?: string[];
  suffixed?: string;
}

export type FindLabel = (tenant: string, truck: string) => Promise<TruckLabel>;

export const BY_TAG = { tenant: 1, tags: 1, _id: 1 } as const;
export const BY_SEARCH = { tenant: 1, _id: 1, search: 1 } as const;
const LABELS_PER_MIGRATION = 1000;
const LABELS_PER_LEAP = 20;
const MAX_TAGS = 50;

/** Under `truckKey`, and apart from the trucks' marks, which the `history` group reads for each batch. */
export const labelsOf = (db: Db): Collection<StoredLabel> => db.collection('truck_labels');

/** Without case and accents. */
export const plain = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

export const searchText = (truck: string, name = ''): string => plain(`${truck} ${name}`);

function indexed({ suffixes, suffixed, ...label }: Revised & Partial<StoredLabel>): StoredLabel {
  const { tenant, truck } = splitTruckKey(label._id);
  const search = searchText(truck, label.name);
  const stillRight = search === suffixed;
  return { ...label, tenant, search, ...(stillRight && { suffixes, suffixed }) };
}

export async function prepareLabels(db: Db): Promise<void> {
  await labelsOf(db).createIndexes([{ key: BY_TAG }, { key: BY_SEARCH }]);
}

/** Earlier releases stored no search text, and some no tenant. Only the API reads either. */
export async function completeLabels(db: Db): Promise<void> {
  const labels = labelsOf(db);
  const earlier = await idsOf(labels, { search: null as never }, 0, BY_SEARCH);
  for (const ids of piecesOf(earlier, LABELS_PER_MIGRATION))
    await revise(labels, ids, (label) => label && indexed(label));
}

/**
 * A tenant's tags, sorted. `distinct` would read every label, since a label has several. This leaps along the
 * index: the last label of each step has shown that no tag lies before its own first one.
 */
export async function tagsOf(db: Db, tenant: string): Promise<string[]> {
  const found = new Set<string>();
  for (let reached = ''; ;) {
    const options = { hint: BY_TAG, limit: LABELS_PER_LEAP, projection: { tags: 1 } };
    const labels = await labelsOf(db)
      .find({ tenant, tags: { $gt: reached } }, options)
      .toArray();
    for (const tag of labels.flatMap(({ tags }) => tags!)) found.add(tag);
    if (labels.length < LABELS_PER_LEAP) return [...found].sort();
    reached = labels
      .at(-1)!
      .tags!.sort(byBytes)
      .find((tag) => byBytes(tag, reached) > 0)!;
  }
}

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
        indexed(
          patched<Revised & TruckLabel>(
            { ...stored, _id },
            { name, tags: tags && (tags.length > 0 ? [...new Set(tags)] : null) },
          ),
        ),
    });

/** For stages: a change shows within a second, and calls that overlap share one query. */
export function labelLookup(db: Db): FindLabel {
  const find = findById(labelsOf(db), { name: 1, tags: 1 });
  const known = new Lookup<TruckLabel>(async (key) => {
    const { name, tags } = (await find(key)) ?? {};
    return { name, tags };
  });
  return async (tenant, truck) => (await known.get(truckKey(tenant, truck)))!;
}
