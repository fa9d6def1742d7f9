import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { Upsert } from '../bulk-upsert.ts';
import { FileError } from '../files/file-error.ts';
import { HttpError } from '../http/problem.ts';
import { route, type Route } from '../http/route.ts';
import { type ImportCounts, type ItemFile, sendItems, type Watcher } from './send-items.ts';

const MAX_UPLOAD_BYTES = 100_000_000;
const MAX_REJECTIONS = 1000;
const FLAG = /(?<=^| )--([a-z]+(?:-[a-z]+)*)/g;

interface Described<Query> {
  path: string;
  summary: string;
  /** The options of the command line's import, under the same names. */
  query: z.ZodType<Query>;
}

interface FileUpload<Query> extends Described<Query> {
  /** For a reader that goes by the file's name. It must be safe as one part of a path. */
  nameOf?(query: Query): string | undefined;
  take(file: string, query: Query, tenant: string, watcher: Watcher): Promise<Taken>;
}

interface ItemUpload<Query> extends Described<Query> {
  open(file: string, query: Query, tenant: string): Promise<ItemFile>;
  upsert: Upsert;
}

type Taken = ImportCounts & { notes: string[] };

const answer = z.object({
  rows: z.int(),
  accepted: z.int(),
  rejected: z.int(),
  rejections: z.array(z.object({ line: z.int(), reason: z.string() })).max(MAX_REJECTIONS),
  notes: z.array(z.string()),
});

const parameterOf = (flag: string): string =>
  flag.replace(/-(.)/g, (_all, next: string) => next.toUpperCase());

/** Readers speak of the command line's flags. */
const forHttp = (text: string): string =>
  text.replace(FLAG, (_all, flag: string) => `the parameter ${parameterOf(flag)}`);

function refusal(message: string, accepted: number): HttpError {
  const sent =
    accepted > 0 ? ` Rows that went in before that: ${accepted}; importing them again is harmless.` : '';
  const detail = forHttp(message) + sent;
  const fields = new Set([...message.matchAll(FLAG)].map(([, flag]) => parameterOf(flag!)));
  return new HttpError(422, detail, { errors: [...fields].map((field) => ({ field, message: detail })) });
}

/** Imports a request's body. It goes to a temporary file, since a table is checked whole before it is sent. */
export function fileRoute<Query>(upload: FileUpload<Query>): Route {
  async function importFile(path: string, query: Query, tenant: string): Promise<z.infer<typeof answer>> {
    const rejections: { line: number; reason: string }[] = [];
    let accepted = 0;
    const { notes, ...counts } = await upload
      .take(path, query, tenant, {
        reject: (line, reason) =>
          rejections.length < MAX_REJECTIONS && rejections.push({ line, reason: forHttp(reason) }),
        progress: (_bytesRead, counts) => (accepted = counts.accepted),
      })
      .catch((error: unknown) => {
        if (!(error instanceof FileError)) throw error;
        throw refusal(error.message.replaceAll(path, 'The upload'), accepted);
      });
    const result = { ...counts, rejections, notes: notes.map(forHttp) };
    if (counts.accepted > 0) return result;
    const [first] = rejections;
    throw new HttpError(422, first ? `Line ${first.line}: ${first.reason}` : 'The file has no rows.', result);
  }

  return route({
    method: 'POST',
    path: upload.path,
    summary: `${upload.summary}: the file is the body, of up to ${MAX_UPLOAD_BYTES / 1e6} MB`,
    access: 'manage',
    query: upload.query,
    content: { 'application/octet-stream': z.file().describe('The file itself, not a form.') },
    answer,
    async handle({ incoming, query, tenant }) {
      if (/^multipart\//i.test(incoming.headers['content-type'] ?? ''))
        throw new HttpError(415, 'Send the file itself as the body, not a form.');
      const folder = await mkdtemp(join(tmpdir(), 'milepost-upload-'));
      const path = join(folder, upload.nameOf?.(query) ?? 'upload');
      try {
        await writeFile(path, limitedBody(incoming));
        return await importFile(path, query, tenant);
      } finally {
        incoming.resume(); // A caller that is still sending reads the answer only afterwards.
        await rm(folder, { recursive: true, force: true });
      }
    },
  });
}

/** For a table whose rows are the items of a bulk upsert. */
export const uploadRoute = <Query>(upload: ItemUpload<Query>): Route =>
  fileRoute({
    ...upload,
    async take(path, query, tenant, watcher) {
      const file = await upload.open(path, query, tenant);
      const counts = await sendItems(file, (items) => upload.upsert(tenant, items), watcher);
      return { ...counts, notes: file.notes };
    },
  });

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
