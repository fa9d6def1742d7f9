import { screenReport } from '../../../schemas/locations.ts';
import { type Client, OutageError, type ReadOptions, topics } from '../../../sdk/index.ts';
import type { Erased } from '../../base/erased.ts';
import type { FindTenant, Platform } from '../../base/job.ts';
import { ofKnownTenants } from '../../base/known-tenants.ts';
import type { ReceivedReport } from './gather.ts';
import type { WindowSettings } from './window.ts';
import { writeHistory } from './write.ts';

/** The topic's usable reports, as a stage would get them, for one tenant or all. */
export async function* readReports(
  client: Client,
  tenant: string | undefined,
  options: ReadOptions,
): AsyncGenerator<ReceivedReport[]> {
  for await (const batch of client.read(topics.locations, options)) {
    yield batch.flatMap(({ event, receivedAt }) => {
      const screened = event && (!tenant || event.tenant === tenant) && screenReport(event, receivedAt);
      return screened && 'event' in screened ? { event: screened.event, receivedAt } : [];
    });
  }
}

export const unerased = (erased: Erased, reports: ReceivedReport[]): ReceivedReport[] =>
  reports.filter(({ event, receivedAt }) => !erased.hides(event.tenant, `truck/${event.truck}`, receivedAt));

/**
 * Writes what the topic holds into the windows again. It only adds, so reads go on meanwhile, and
 * points that are older than the topic's retention stay.
 */
export async function rebuildHistory(
  { client, db, erasures }: Platform,
  window: WindowSettings,
  findTenant: FindTenant,
  { tenant, signal }: { tenant?: string; signal: AbortSignal },
): Promise<{ events: number; fixes: number }> {
  const done = { events: 0, fixes: 0 };
  for await (const usable of readReports(client, tenant, { signal })) {
    const reports = await erasures.during(tenant, async () => {
      const kept = await ofKnownTenants(unerased(erasures, usable), findTenant, () => {});
      await writeHistory(db, window, kept);
      return kept;
    });
    done.events += reports.length;
    for (const { event } of reports) done.fixes += event.fixes.length;
  }
  if (signal.aborted) throw new OutageError('The rebuild was cut short; run it again.');
  return done;
}
