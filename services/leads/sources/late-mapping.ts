import type { Collection, Db } from 'mongodb';
import { InvalidEventError, type ReceivedLead } from '../../../sdk/index.ts';
import { findById } from '../../base/find-by-id.ts';
import { merged } from '../../base/merged.ts';
import { insertNew } from '../../base/mongo.ts';
import type { LeadFields } from '../lead.ts';
import { type Mapping, mapLead } from './mapping.ts';
import type { Sources } from './store.ts';

interface Fitted {
  _id: string;
  tenant: string;
  mapping: Mapping;
}

export const fittedOf = (db: Db): Collection<Fitted> => db.collection('leadMappings');

/**
 * Maps a body that did not fit when it came in, by its source's mapping of now. The first mapping that
 * fits is kept for that body, so a replay under yet another one gives the same lead.
 */
export function lateMapper(db: Db, sources: Sources): (event: ReceivedLead) => Promise<LeadFields> {
  const fitted = fittedOf(db);
  const findFitted = findById(fitted);
  const keep = merged(async (fits: Fitted[]) => {
    await insertNew(fitted, fits);
  });
  // Never from the cache: a replay may follow the mending at once.
  const readSource = merged(async (ids: string[]) => {
    const read = new Map([...new Set(ids)].map((id) => [id, sources.read(id)]));
    return Promise.all(ids.map((id) => read.get(id)!));
  });

  return async ({ id, tenant, source, raw, externalId }) => {
    const _id = `${tenant}/${id}`;
    const [earlier, current] = await Promise.all([findFitted(_id), readSource(source!)]);
    if (current?.tenant !== tenant) throw new InvalidEventError(`The tenant has no lead source ${source}.`);
    const { mapping } = earlier ?? current;
    const fields = mapLead(raw ?? '', mapping, externalId);
    if (!earlier) await keep({ _id, tenant, mapping });
    return fields;
  };
}
