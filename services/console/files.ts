import { readFile } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { extname } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type express from 'express';
import { HttpError } from '../base/http/problem.ts';
import { Reply } from '../base/http/reply.ts';
import { MAIL_FRAME, MAIL_FRAME_POLICY } from './policy.ts';

interface BuiltFile {
  plain: Buffer;
  gzipped: Buffer;
}

const BUILT = new URL('../../console/', import.meta.url);
const FILE_PATH = /^\/(assets\/)?\w[\w.-]{0,100}\.\w{1,20}$/;
const API_PATH = /^\/(v1|registry|assets)(\/|$)/;
const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

async function readBuilt(path: string): Promise<BuiltFile | undefined> {
  try {
    const plain = await readFile(new URL(`.${path}`, BUILT));
    return { plain, gzipped: await promisify(gzip)(plain, { level: 9 }) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Serves the built app: its files by name, and its page at every other address that a browser opens. */
export function consoleFiles(policy: string): express.RequestHandler {
  const assets = new Map<string, BuiltFile>();

  async function fileAt(path: string, { headers }: IncomingMessage): Promise<Reply | undefined> {
    const file = assets.get(path) ?? (await readBuilt(path));
    if (!file) return undefined;
    // An asset's name holds the hash of its content.
    const lasting = path.startsWith('/assets/');
    if (lasting) assets.set(path, file);
    const zipped = /\bgzip\b(?!;\s*q=0(\.0*)?\s*(,|$))/.test(headers['accept-encoding'] ?? '');
    return new Reply(200, zipped ? file.gzipped : file.plain, {
      'content-type': TYPES[extname(path)] ?? 'application/octet-stream',
      ...(zipped && { 'content-encoding': 'gzip' }),
      vary: 'accept-encoding',
      'cache-control': lasting ? 'public, max-age=31536000, immutable' : 'no-cache',
      'content-security-policy': path === MAIL_FRAME ? MAIL_FRAME_POLICY : policy,
      // Tile servers ask for the origin; no address with an id in it leaves the instance.
      'referrer-policy': 'strict-origin',
    });
  }

  async function answer(request: IncomingMessage): Promise<Reply | undefined> {
    if (request.method !== 'GET' && request.method !== 'HEAD') return undefined;
    const path = request.url!.split('?')[0]!;
    if (FILE_PATH.test(path)) return fileAt(path, request);
    const isView = path === '/' || (!API_PATH.test(path) && request.headers.accept?.includes('text/html'));
    if (!isView) return undefined;
    const page = await fileAt('/index.html', request);
    if (!page) throw new HttpError(503, 'The console is not built; run "npm run build".');
    return page;
  }

  return async (request, response, next) => {
    const reply = await answer(request);
    return reply ? reply.send(response) : next();
  };
}
