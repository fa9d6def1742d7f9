import { PermanentError } from '../../sdk/index.ts';
import type { FindTenant } from './job.ts';

export const unknownTenant = (id: string): Error =>
  new PermanentError(
    `There is no tenant with id ${JSON.stringify(id.slice(0, 100))}; events carry the id, not the name.`,
  );

/** Anyone with access to Kafka can write any tenant. Stored under one that does not exist, an event would be lost. */
export async function ofKnownTenants<Item extends { event: { tenant: string } }>(
  batch: Item[],
  findTenant: FindTenant,
  fail: (item: Item, error: Error) => void,
): Promise<Item[]> {
  const unknown = new Map<string, Error>();
  const ids = new Set<string>();
  for (const { event } of batch) ids.add(event.tenant);
  await Promise.all([...ids].map(async (id) => (await findTenant(id)) ?? unknown.set(id, unknownTenant(id))));
  if (unknown.size === 0) return batch;

  return batch.filter((item) => {
    const error = unknown.get(item.event.tenant);
    if (error) fail(item, error);
    return !error;
  });
}
