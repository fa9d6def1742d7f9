import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheRoot } from '../../infra/cache-root.ts';
import { type Connection, connectionPath, readConnection } from './data-folder.ts';
import { UsageError } from './usage.ts';

export interface Target {
  url: string;
  key: string;
  /** The way to the stores, for the operator of a data folder. */
  connection?: Connection;
}

/** Holds a note for each instance that was started from the current folder, wherever its data is. */
const notesFolder = (): string => join(cacheRoot(), 'running', hash('sha256', process.cwd()).slice(0, 16));

/** Lets commands in the current folder find this instance. Gives the function that ends that. */
export async function announce(dataDir: string): Promise<() => Promise<void>> {
  const note = join(notesFolder(), String(process.pid));
  await mkdir(notesFolder(), { recursive: true });
  await writeFile(note, dataDir);
  return () => rm(note, { force: true });
}

export async function findInstance(dataDir?: string): Promise<Target> {
  const { MILEPOST_URL: url, MILEPOST_KEY: key } = process.env;
  if (!dataDir && url) {
    if (!key) throw new UsageError('MILEPOST_URL is set, but MILEPOST_KEY is not.');
    if (!URL.canParse(url))
      throw new UsageError('MILEPOST_URL must be a URL, such as http://localhost:8080.');
    return { url: url.replace(/\/+$/, ''), key };
  }
  const connection = await readConnection(dataDir ?? (await runningFromHere()));
  if (!dataDir && key) return { url: connection.url, key };
  return { url: connection.url, key: connection.adminKey, connection };
}

export async function runningFromHere(): Promise<string> {
  const folders = new Set<string>();
  for (const pid of existsSync(notesFolder()) ? await readdir(notesFolder()) : []) {
    const dataDir = await readFile(join(notesFolder(), pid), 'utf8');
    if (isAlive(Number(pid)) && existsSync(connectionPath(dataDir))) folders.add(dataDir);
  }
  const [only, other] = folders;
  if (other)
    throw new UsageError(
      `Several instances run from this folder; choose one with --data: ${[...folders].join(', ')}.`,
    );
  if (only) return only;
  throw new Error(
    'No instance runs from this folder. Start one with "milepost up", or name one with --data, or with MILEPOST_URL and MILEPOST_KEY.',
  );
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
