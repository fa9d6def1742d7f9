import { createHttpProducer } from '../../sdk/http/index.ts';
import type { WindowSettings } from '../fleet/history/window.ts';
import { behindWindowNote, countBehindWindow } from '../fleet/import/behind-window.ts';
import { type ImportOptions, openPositionFile, type PositionFile } from '../fleet/import/read-positions.ts';
import { type Destination, sendPositions } from '../fleet/import/send-positions.ts';
import { Api } from './api.ts';
import { printImported, withProgress } from './import-report.ts';
import type { TenantOptions } from './output.ts';

type Options = TenantOptions & ImportOptions;

const LIMITS = { timeoutMs: 120_000, maxBufferBytes: Infinity };

/** `milepost import`. */
export async function importFile(path: string, options: Options): Promise<void> {
  const api = await Api.find(options);
  const { tenant } = options;
  const open = (): Promise<PositionFile> => openPositionFile(path, options);
  const file = await open();
  // Refuses an unknown tenant or a wrong key before anything is sent.
  const stored = await newestByTruck(api, tenant);
  const destination = await openDestination(api, tenant);

  for (const note of file.notes.splice(0)) console.error(note);
  const { counts, spans } = await withProgress(path, (watcher) =>
    sendPositions(file, destination, watcher),
  ).finally(() => destination.close());
  for (const note of file.notes) console.error(note);

  const window = await api.call<WindowSettings>('GET', '/v1/window');
  const result = { ...counts, behindWindow: await countBehindWindow(open, spans, stored, window) };
  if (result.behindWindow > 0) console.error(behindWindowNote(result.behindWindow));
  printImported(options, result);
}

/** Who holds the data folder writes to Kafka itself: the way through JSON and the API costs more than the file's reading. */
async function openDestination(api: Api, tenant?: string): Promise<Destination & { close(): Promise<void> }> {
  const { url, key, connection } = api.target;
  if (!connection) {
    const producer = createHttpProducer({ url, key, tenant, ...LIMITS });
    return { producer, close: () => producer.close() };
  }
  const { id } = await api.call<{ id: string }>('GET', '/v1/tenant', { query: { tenant } });
  const client = (await import('../../sdk/index.ts')).connect(connection);
  return { producer: client.producer(LIMITS), tenant: id, close: () => client.close() };
}

async function newestByTruck(api: Api, tenant?: string): Promise<Map<string, number>> {
  const trucks = await api.list<{ id: string; last: { at: string } }>('/v1/trucks', { tenant });
  return new Map(trucks.map(({ id, last }) => [id, Date.parse(last.at)]));
}
