import type { Rejection } from '../../sdk/http/index.ts';
import { type ItemFile, sendItems } from '../base/import/send-items.ts';
import type { Api } from './api.ts';
import { printImported, withProgress } from './import-report.ts';
import { plain, type TenantOptions } from './output.ts';

/** Sends a file's items to a route for bulk upserts, with progress and each rejected row on stderr. */
export async function importItems(
  api: Api,
  route: string,
  file: ItemFile,
  options: TenantOptions,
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
  printImported(options, await withProgress(file.path, (watcher) => sendItems(file, upsert, watcher)));
}
