import { createHttpProducer, type Fix, type Receipt, topics } from '../../sdk/http/index.ts';
import { windowStart, type WindowSettings } from '../fleet/history/window.ts';
import { type ImportOptions, openPositionFile, type Position } from '../fleet/import/read-positions.ts';
import { Api } from './api.ts';
import { printImported, progressBar, showRejection, stoppedAfter } from './import-report.ts';
import { type CommonOptions, count, number } from './output.ts';

type Options = CommonOptions & ImportOptions & { tenant?: string };

// Rows are grouped by truck over this many, so that a file in time order still makes few, full reports.
const ROWS_PER_ROUND = 50_000;
const FIXES_PER_REPORT = 1000;

/** `milepost import`. It holds two rounds of rows at a time, however long the file. */
export async function importFile(path: string, options: Options): Promise<void> {
  const api = await Api.find(options);
  const { tenant } = options;
  const file = await openPositionFile(path, options);
  // Refuses an unknown tenant or a wrong key before anything is sent.
  const newest = await newestByTruck(api, tenant);
  const producer = createHttpProducer({
    ...api.target,
    tenant,
    timeoutMs: 120_000,
    maxBufferBytes: Infinity,
  });
  const bar = progressBar();
  const result = { rows: 0, accepted: 0, rejected: 0, behindWindow: 0 };
  const oldest = new Map<string, number>();

  function reject(line: number, reason: string): void {
    result.rejected++;
    showRejection(path, line, reason);
  }

  async function sendReport(truck: string, positions: Position[]): Promise<void> {
    const fixes: Fix[] = positions.map(({ fix }) => fix);
    const { rejected }: Pick<Receipt, 'rejected'> = await producer
      .send(topics.locations, { truck, fixes, imported: true })
      .catch((error: Error) => {
        if (error.name !== 'InvalidEventError') throw error;
        return { rejected: fixes.map((_fix, index) => ({ index, reason: error.message })) };
      });
    for (const { index, reason } of rejected) reject(positions[index]!.line, reason);
    result.accepted += fixes.length - rejected.length;
    newest.set(truck, Math.max(newest.get(truck) ?? 0, ...fixes.map(({ at }) => at!)));
    oldest.set(truck, Math.min(oldest.get(truck) ?? Infinity, ...fixes.map(({ at }) => at!)));
  }

  let round = new Map<string, Position[]>();
  let held = 0;
  let sending: Promise<unknown> = Promise.resolve();
  async function sendRound(): Promise<void> {
    await sending;
    const sends: Promise<void>[] = [];
    for (const [truck, positions] of round) {
      for (let start = 0; start < positions.length; start += FIXES_PER_REPORT) {
        sends.push(sendReport(truck, positions.slice(start, start + FIXES_PER_REPORT)));
      }
    }
    (sending = Promise.all(sends)).catch(() => {}); // The next round awaits it.
    round = new Map();
    held = 0;
  }

  for (const note of file.notes.splice(0)) console.error(note);
  bar.start(file.bytes, 0, { rows: 0 });
  try {
    for await (const { bytesRead, positions, rejected } of file.chunks) {
      result.rows += positions.length + rejected.length;
      for (const { line, reason } of rejected) reject(line, reason);
      for (const position of positions) {
        if (!round.get(position.truck)?.push(position)) round.set(position.truck, [position]);
      }
      if ((held += positions.length) >= ROWS_PER_ROUND) await sendRound();
      bar.update(bytesRead, { rows: number(result.rows) });
    }
    await sendRound();
    await sending;
  } catch (error) {
    await sending.catch(() => {});
    throw stoppedAfter(result.accepted, error);
  } finally {
    bar.stop();
    await producer.close();
  }
  for (const note of file.notes) console.error(note);

  const window = await api.call<WindowSettings>('GET', '/v1/window');
  const isBehind = (truck: string, at: number): boolean => at < windowStart(newest.get(truck) ?? 0, window);
  if ([...oldest].some(([truck, at]) => isBehind(truck, at))) {
    // Counting them takes a second pass, since a truck's newest row may be the file's last.
    for await (const { positions } of (await openPositionFile(path, options)).chunks) {
      for (const { truck, fix } of positions) result.behindWindow += Number(isBehind(truck, fix.at!));
    }
    console.error(
      `Behind their truck's window, which ends with its newest fix, and so not in its history: ${count(result.behindWindow, 'row')}.`,
    );
  }

  printImported(options, result);
}

async function newestByTruck(api: Api, tenant?: string): Promise<Map<string, number>> {
  const trucks = await api.list<{ id: string; last: { at: string } }>('/v1/trucks', { tenant });
  return new Map(trucks.map(({ id, last }) => [id, Date.parse(last.at)]));
}
