import { type Client, NotFoundError, pause } from '../../../sdk/index.ts';
import { WHOLE_TENANT } from '../../base/erasure.ts';
import type { Fleet } from '../fleet.ts';
import type { ReceivedReport } from '../history/gather.ts';
import { readTracks } from '../history/read.ts';
import { readReports, unerased } from '../history/rebuild.ts';
import { LIST_TRUSTED_MS } from './backends.ts';
import { recordReports } from './record.ts';

// The process serves other tenants between two portions.
const POINTS_AT_ONCE = 20_000;

/** For each partition, the offset before which history has stored everything. */
async function storedUpTo(client: Client): Promise<number[]> {
  const offsets: number[] = [];
  try {
    const { partitions, waiting } = await (await client.admin()).groups.describe('history');
    // An event that waits for a retry lies somewhere before the committed offsets.
    if (waiting === 0) for (const { partition, offset } of partitions) offsets[partition] = offset;
  } catch (error) {
    if (!(error instanceof NotFoundError)) throw error;
  }
  return offsets;
}

/**
 * Marks every slot of a tenant's windows as pending. The stage passed over the tenant's events while it had no
 * backend, and history may not have come to them yet, so those are read from the topic.
 */
export async function loadWindows(
  { platform: { db, client, erasures }, window }: Fleet,
  tenant: string,
  signal: AbortSignal,
): Promise<void> {
  const startedAt = Date.now();
  function record(pick: () => ReceivedReport[]): Promise<void> {
    signal.throwIfAborted();
    return erasures.during(tenant, () => recordReports(db, window, pick(), { again: true }));
  }
  // A window may have been read just before its erasure. What the truck has sent since comes from the stage.
  const isIntact = ({ event: { truck } }: ReceivedReport): boolean =>
    !erasures.isErasing(tenant, `truck/${truck}`, startedAt) && !erasures.isErasing(tenant, WHOLE_TENANT, 0);
  // Once this is over, no replica passes over any more of them.
  const noticed = pause(LIST_TRUSTED_MS, signal);
  const from = await storedUpTo(client);

  const portion: ReceivedReport[] = [];
  let points = 0;
  for await (const { truck, points: fixes } of readTracks(db, window, tenant)) {
    portion.push({ event: { tenant, truck, fixes }, receivedAt: 0 });
    if ((points += fixes.length) < POINTS_AT_ONCE) continue;
    await record(() => portion.splice(0).filter(isIntact));
    points = 0;
  }
  await record(() => portion.filter(isIntact));

  await noticed;
  for await (const reports of readReports(client, tenant, { from, signal }))
    await record(() => unerased(erasures, reports));
  signal.throwIfAborted();
}
