import { createHttpProducer } from '../../sdk/http/index.ts';
import type { WindowSettings } from '../fleet/history/window.ts';
import { behindWindowNote, countBehindWindow } from '../fleet/import/behind-window.ts';
import { type ImportOptions, openPositionFile, type PositionFile } from '../fleet/import/read-positions.ts';
import { type Destination, sendPositions } from '../fleet/import/send-positions.ts';
import { Api, path as route } from './api.ts';
import { printImported, withProgress } from './import-report.ts';
import type { TenantOptions } from './output.ts';

type Options = TenantOptions & ImportOptions;
type Truck = { id: string; last?: { at: string } };

const SMALL_FLEET = 1000;
// Of a larger fleet, so many are sooner read one by one than with all the others.
const FEW_TRUCKS = 100;
const LIMITS = { timeoutMs: 120_000, maxBufferBytes: Infinity };

/** `milepost import`. */
export async function importFile(path: string, options: Options): Promise<void> {
  const api = await Api.find(options);
  const { tenant } = options;
  const open = (): Promise<PositionFile> => openPositionFile(path, options);
  const file = await open();
  // Refuses an unknown tenant or a wrong key before anything is sent.
  const first = await api.list<Truck>('/v1/trucks', { tenant }, SMALL_FLEET);
  const destination = await openDestination(api, tenant);

  for (const note of file.notes.splice(0)) console.error(note);
  const { counts, spans } = await withProgress(path, (watcher) =>
    sendPositions(file, destination, watcher),
  ).finally(() => destination.close());
  for (const note of file.notes) console.error(note);

  const window = await api.call<WindowSettings>('GET', '/v1/window');
  const stored = await newestByTruck(api, tenant, first, [...spans.keys()]);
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

/** The trucks' stored newest times. `first` is the start of the tenant's list. */
async function newestByTruck(
  api: Api,
  tenant: string | undefined,
  first: Truck[],
  ids: string[],
): Promise<Map<string, number>> {
  const readOne = (id: string): Promise<Truck[]> =>
    api.call<Truck>('GET', route`/v1/trucks/${id}`, { query: { tenant } }).then(
      (truck) => [truck],
      (error: Error) =>
        (error.cause as { status?: number } | undefined)?.status === 404 ? [] : Promise.reject(error),
    );
  let trucks = first;
  if (first.length === SMALL_FLEET)
    trucks =
      ids.length > FEW_TRUCKS
        ? await api.list('/v1/trucks', { tenant })
        : (await Promise.all(ids.map(readOne))).flat();
  return new Map(trucks.flatMap(({ id, last }) => (last ? [[id, Date.parse(last.at)]] : [])));
}
