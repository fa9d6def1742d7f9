import { type Producer, type Receipt, topics } from '../../../sdk/http/index.ts';
import type { ImportCounts, Watcher } from '../../base/import/send-items.ts';
import { windowStart, type WindowSettings } from '../history/window.ts';
import type { Position, PositionFile } from './read-positions.ts';

// Rows are grouped by truck over this many, so that a file in time order still makes few, full reports.
const ROWS_PER_ROUND = 50_000;
const FIXES_PER_REPORT = 1000;

export interface Destination {
  producer: Pick<Producer, 'send'>;
  /** For a producer that has no tenant of its own. */
  tenant?: string;
}

/** The times of each truck's rows. */
export type Spans = Map<string, { oldest: number; newest: number }>;

/** Holds two rounds of rows at a time, however long the file. */
export async function sendPositions(
  file: PositionFile,
  { producer, tenant }: Destination,
  watcher: Watcher,
): Promise<{ counts: ImportCounts; spans: Spans }> {
  const counts = { rows: 0, accepted: 0, rejected: 0 };
  const spans: Spans = new Map();

  function reject(line: number, reason: string): void {
    counts.rejected++;
    watcher.reject(line, reason);
  }

  async function sendReport(truck: string, positions: Position[]): Promise<void> {
    const fixes = positions.map(({ fix }) => fix);
    const { rejected }: Pick<Receipt, 'rejected'> = await producer
      .send(topics.locations, { ...(tenant && { tenant }), truck, fixes, imported: true })
      .catch((error: Error) => {
        if (error.name !== 'InvalidEventError') throw error;
        return { rejected: fixes.map((_fix, index) => ({ index, reason: error.message })) };
      });
    for (const { index, reason } of rejected) reject(positions[index]!.line, reason);
    counts.accepted += fixes.length - rejected.length;
    const times = fixes.map(({ at }) => at!);
    const { oldest = Infinity, newest = 0 } = spans.get(truck) ?? {};
    spans.set(truck, { oldest: Math.min(oldest, ...times), newest: Math.max(newest, ...times) });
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

  let read = 0;
  try {
    for await (const { bytesRead, positions, rejected } of file.chunks) {
      counts.rows += positions.length + rejected.length;
      for (const { line, reason } of rejected) reject(line, reason);
      for (const position of positions) {
        if (!round.get(position.truck)?.push(position)) round.set(position.truck, [position]);
      }
      if ((held += positions.length) >= ROWS_PER_ROUND) await sendRound();
      watcher.progress?.((read = bytesRead), counts);
    }
    await sendRound();
    await sending;
  } finally {
    // So that a failed import can say how far it came.
    await sending.catch(() => {});
    watcher.progress?.(read, counts);
  }
  return { counts, spans };
}

/** Counts the rows that are too old for their truck's history. `stored` has the trucks' newest times. */
export async function countBehindWindow(
  reopen: () => Promise<PositionFile>,
  spans: Spans,
  stored: Map<string, number>,
  window: WindowSettings,
): Promise<number> {
  const isBehind = (truck: string, at: number): boolean =>
    at < windowStart(Math.max(stored.get(truck) ?? 0, spans.get(truck)?.newest ?? 0), window);
  if (![...spans].some(([truck, { oldest }]) => isBehind(truck, oldest))) return 0;
  // It takes a second pass, since a truck's newest row may be the file's last.
  let rows = 0;
  for await (const { positions } of (await reopen()).chunks) {
    for (const { truck, fix } of positions) rows += Number(isBehind(truck, fix.at!));
  }
  return rows;
}

export const behindWindowNote = (rows: number): string =>
  `Behind their truck's window, which ends with its newest fix, and so not in its history: ${rows.toLocaleString('en')} ${rows === 1 ? 'row' : 'rows'}.`;
