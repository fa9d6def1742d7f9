import { stat } from 'node:fs/promises';
import type { Rejection } from '../../sdk/http/index.ts';
import { type ItemFile, sendItems } from '../base/import/send-items.ts';
import type { Api } from './api.ts';
import { printImported, progressBar, showRejection, stoppedAfter } from './import-report.ts';
import { type CommonOptions, number, plain } from './output.ts';

/** Sends a file's items to a route for bulk upserts, with progress and each rejected row on stderr. */
export async function importItems(
  api: Api,
  route: string,
  file: ItemFile,
  options: CommonOptions & { tenant?: string },
): Promise<void> {
  async function upsert(body: unknown[]): Promise<Rejection[]> {
    const query = { tenant: options.tenant };
    try {
      return (await api.call<{ rejected: Rejection[] }>('PUT', route, { query, body })).rejected;
    } catch (error) {
      // A list of which nothing was accepted is answered as a problem.
      const { rejected } = ((error as Error).cause ?? {}) as { rejected?: Rejection[] };
      if (!rejected) throw error;
      return rejected;
    }
  }

  for (const note of file.notes) console.error(plain(note));
  const bar = progressBar();
  let accepted = 0;
  bar.start((await stat(file.path)).size, 0, { rows: 0 });
  const result = await sendItems(file, upsert, {
    reject: (line, reason) => showRejection(file.path, line, reason),
    progress(bytesRead, counts) {
      accepted = counts.accepted;
      bar.update(bytesRead, { rows: number(counts.rows) });
    },
  })
    .catch((error: unknown) => Promise.reject(stoppedAfter(accepted, error)))
    .finally(() => bar.stop());
  printImported(options, result);
}
