import { stat } from 'node:fs/promises';
import { SingleBar } from 'cli-progress';
import type { ImportCounts, Watcher } from '../base/import/send-items.ts';
import { type CommonOptions, count, number, plain, print } from './output.ts';

function showRejection(path: string, line: number, reason: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${path} line ${line}: ${plain(reason)}\n`);
}

/** The error that ended an import, with how far it had come. */
function stoppedAfter(accepted: number, cause: unknown): Error {
  const sent =
    accepted > 0 ? ` ${count(accepted, 'row')} went in before that; importing them again is harmless.` : '';
  return new Error(`${(cause as Error).message}${sent}`, { cause });
}

/** Runs an import with its progress and each rejected row on stderr. */
export async function withProgress<Result>(
  path: string,
  send: (watcher: Watcher) => Promise<Result>,
): Promise<Result> {
  const bar = new SingleBar({
    format: '{bar} {percentage}% | {rows} rows | {eta_formatted} left',
    clearOnComplete: true,
  });
  let accepted = 0;
  bar.start((await stat(path)).size, 0, { rows: 0 });
  return send({
    reject: (line, reason) => showRejection(path, line, reason),
    progress(bytesRead, counts) {
      accepted = counts.accepted;
      bar.update(bytesRead, { rows: number(counts.rows) });
    },
  })
    .catch((error: unknown) => Promise.reject(stoppedAfter(accepted, error)))
    .finally(() => bar.stop());
}

export function printImported(options: CommonOptions, result: ImportCounts): void {
  print(
    options,
    result,
    ({ rows, accepted, rejected }) =>
      `Read ${count(rows, 'row')}: ${number(accepted)} accepted, ${number(rejected)} rejected.`,
  );
  if (result.accepted === 0) process.exitCode = 1;
}
