import { PermanentError } from '../../sdk/index.ts';
import type { FindTenant } from './job.ts';

export const unknownTenant = (id: string): Error =>
  new PermanentError(
    `There is no tenant with id ${JSON.stringify(id.slice(0, 100))}; events carry the id, not the name.`,
  );

type OfTenant = { event: { tenant: string } };

/** Anyone with access to Kafka can write any tenant. Stored under one that does not exist, an event would be lost. */
export async function unknownTenants(ids: string[], findTenant: FindTenant): Promise<Set<string>> {
  const unknown = new Set<string>();
  await Promise.all([...new Set(ids)].map(async (id) => (await findTenant(id)) ?? unknown.add(id)));
  return unknown;
}

/** Gives the rest of the batch. */
export function failUnknown<Item extends OfTenant>(
  batch: Item[],
  unknown: Set<string>,
  fail: (item: Item, error: Error) => void,
): Item[] {
  if (unknown.size === 0) return batch;
  const errors = new Map([...unknown].map((id) => [id, unknownTenant(id)]));
  return batch.filter((item) => {
    const error = errors.get(item.event.tenant);
    if (error) fail(item, error);
    return !error;
  });
}

export async function ofKnownTenants<Item extends OfTenant>(
  batch: Item[],
  findTenant: FindTenant,
  fail: (item: Item, error: Error) => void,
): Promise<Item[]> {
  return failUnknown(
    batch,
    await unknownTenants(
      batch.map(({ event }) => event.tenant),
      findTenant,
    ),
    fail,
  );
}
