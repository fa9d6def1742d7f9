import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Upsert } from '../bulk-upsert.ts';
import { FileError } from '../files/file-error.ts';
import { HttpError } from '../http/problem.ts';
import { route, type Route } from '../http/route.ts';
import { type ItemFile, sendItems } from './send-items.ts';

const MAX_UPLOAD_BYTES = 100_000_000;
const MAX_REJECTIONS = 1000;

interface Upload<Query> {
  path: string;
  summary: string;
  /** The options of the command line's import, under the same names. */
  query: z.ZodType<Query>;
  open(file: string, query: Query, tenant: string): Promise<ItemFile>;
  upsert: Upsert;
}

const answer = z.object({
  rows: z.int(),
  accepted: z.int(),
  rejected: z.int(),
  rejections: z.array(z.object({ line: z.int(), reason: z.string() })).max(MAX_REJECTIONS),
  notes: z.array(z.string()),
});

/** Imports a request's body. It goes to a temporary file, since a table is checked whole before it is sent. */
export function uploadRoute<Query>(upload: Upload<Query>): Route {
  async function importFile(path: string, query: Query, tenant: string): Promise<z.infer<typeof answer>> {
    const file = await upload.open(path, query, tenant);
    const rejections: { line: number; reason: string }[] = [];
    const counts = await sendItems(file, (items) => upload.upsert(tenant, items), {
      reject: (line, reason) => rejections.length < MAX_REJECTIONS && rejections.push({ line, reason }),
    });
    const result = { ...counts, rejections, notes: file.notes };
    if (counts.accepted > 0) return result;
    const [first] = rejections;
    throw new HttpError(422, first ? `Line ${first.line}: ${first.reason}` : 'The file has no rows.', result);
  }

  return route({
    method: 'POST',
    path: upload.path,
    summary: `${upload.summary}: a text/csv body of up to ${MAX_UPLOAD_BYTES / 1e6} MB`,
    access: 'manage',
    query: upload.query,
    answer,
    async handle({ incoming, query, tenant }) {
      if (/^multipart\//i.test(incoming.headers['content-type'] ?? ''))
        throw new HttpError(415, 'Send the file itself as the body, not a form.');
      const folder = await mkdtemp(join(tmpdir(), 'milepost-upload-'));
      const path = join(folder, 'body');
      try {
        await writeFile(path, limitedBody(incoming));
        return await importFile(path, query, tenant);
      } catch (error) {
        if (!(error instanceof FileError)) throw error;
        const detail = error.message.replaceAll(path, 'The upload');
        throw new HttpError(422, detail.replace(/ --([a-z]+)/g, ' the parameter $1'));
      } finally {
        incoming.resume(); // A caller that is still sending reads the answer only afterwards.
        await rm(folder, { recursive: true, force: true });
      }
    },
  });
}

async function* limitedBody(incoming: IncomingMessage): AsyncGenerator<Buffer> {
  const check = (bytes: number): void => {
    if (bytes > MAX_UPLOAD_BYTES)
      throw new HttpError(413, `The file is over ${MAX_UPLOAD_BYTES} bytes; send it in parts.`);
  };
  check(Number(incoming.headers['content-length']));
  let bytes = 0;
  for await (const piece of incoming.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    check((bytes += piece.length));
    yield piece;
  }
}
