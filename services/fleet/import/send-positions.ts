import { type Producer, type Rejection, topics } from '../../../sdk/http/index.ts';
import type { ImportCounts, Watcher } from '../../base/import/send-items.ts';
import { HeldRows, type Report, type Spans } from './held-rows.ts';
import type { PositionFile } from './read-positions.ts';

// Rows are grouped by truck over this many, so that a file in time order still makes few, full reports.
const ROWS_PER_ROUND = 250_000;

export interface Destination {
  producer: Pick<Producer, 'send'>;
  /** For a producer that has no tenant of its own. */
  tenant?: string;
}

/** Holds two rounds of rows at a time, however long the file. */
export async function sendPositions(
  file: PositionFile,
  { producer, tenant }: Destination,
  watcher: Watcher,
): Promise<{ counts: ImportCounts; spans: Spans }> {
  const counts = { rows: 0, accepted: 0, rejected: 0 };
  const held = new HeldRows(ROWS_PER_ROUND);

  function reject(line: number, reason: string): void {
    counts.rejected++;
    watcher.reject(line, reason);
  }

  // Not async: the fixes must not live on while their report is under way.
  function sendReport({ truck, fixes, lines }: Report): Promise<void> {
    function count(rejected: Rejection[]): void {
      for (const { index, reason } of rejected) reject(lines[index]!, reason);
      counts.accepted += lines.length - rejected.length;
    }
    return producer.send(topics.locations, { tenant, truck, fixes, imported: true }).then(
      ({ rejected }) => count(rejected),
      (error: Error) => {
        if (error.name !== 'InvalidEventError') throw error;
        count(lines.map((_line, index) => ({ index, reason: error.message })));
      },
    );
  }

  let sending: Promise<unknown> = Promise.resolve();
  async function sendRound(): Promise<void> {
    await sending;
    const sends: Promise<void>[] = [];
    for (const report of held.takeReports()) {
      sends.push(sendReport(report));
      // Lets the producer encode it now, so that a whole round never stands in memory as objects.
      await Promise.resolve();
    }
    (sending = Promise.all(sends)).catch(() => {}); // The next round awaits it.
  }

  let read = 0;
  try {
    for await (const { bytesRead, positions, rejected } of file.chunks) {
      counts.rows += positions.length + rejected.length;
      for (const { line, reason } of rejected) reject(line, reason);
      for (const position of positions) {
        held.add(position);
        if (held.full) await sendRound();
      }
      watcher.progress?.((read = bytesRead), counts);
    }
    await sendRound();
    await sending;
  } finally {
    // So that a failed import can say how far it came.
    await sending.catch(() => {});
    watcher.progress?.(read, counts);
  }
  return { counts, spans: held.spans };
}
