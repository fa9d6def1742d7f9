import { isDeepStrictEqual } from 'node:util';
import type { Collection } from 'mongodb';
import { findAll } from './find-by-id.ts';
import { insertNew } from './mongo.ts';
import { replaceAll, type Revised } from './replace-all.ts';

/**
 * Replaces documents by what `change` makes of them; it gives undefined to leave one alone. New ones are
 * inserted and unchanged ones are not written, since updates are what is slow. When another writer came in
 * between, `change` runs again, so a second run must alter nothing more. The ids must be distinct.
 */
export async function revise<Doc extends Revised>(
  collection: Collection<Doc>,
  ids: string[],
  change: (stored: Doc | undefined, id: string) => Doc | undefined,
): Promise<void> {
  for (let open = ids; open.length > 0;) {
    const found = (await findAll(collection, open)) as (Doc | undefined)[];
    const added: Doc[] = [];
    const changed: Doc[] = [];
    for (const [index, stored] of found.entries()) {
      const next = change(stored, open[index]!);
      if (next && !isDeepStrictEqual(next, stored)) (stored ? changed : added).push(next);
    }
    open = (await writeRevised(collection, added, changed)).map(({ _id }) => _id);
  }
}

/** Writes documents unless another writer came in between, and gives back those for which one may have. */
export const writeRevised = async <Doc extends Revised>(
  collection: Collection<Doc>,
  added: Doc[],
  changed: Doc[],
): Promise<Doc[]> =>
  (await Promise.all([insertNew(collection, added), replaceAll(collection, changed)])).flat();

/** A merge in which what is left out stays, and null removes. */
export function patched<Value extends object>(
  stored: Value,
  patch: { [Key in keyof Value]?: Value[Key] | null },
): Value {
  const next = { ...stored } as Record<string, unknown>;
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete next[key];
    else if (value !== undefined) next[key] = value;
  }
  return next as Value;
}
