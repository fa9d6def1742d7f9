import { SingleBar } from 'cli-progress';
import type { ImportCounts } from '../base/import/send-items.ts';
import { type CommonOptions, count, number, plain, print } from './output.ts';

export const progressBar = (): SingleBar =>
  new SingleBar({
    format: '{bar} {percentage}% | {rows} rows | {eta_formatted} left',
    clearOnComplete: true,
  });

export function showRejection(path: string, line: number, reason: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${path} line ${line}: ${plain(reason)}\n`);
}

/** The error that ended an import, with how far it had come. */
export function stoppedAfter(accepted: number, cause: unknown): Error {
  const sent =
    accepted > 0 ? ` ${count(accepted, 'row')} went in before that; importing them again is harmless.` : '';
  return new Error(`${(cause as Error).message}${sent}`, { cause });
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
