import { existsSync } from 'node:fs';
import { mkdir, open, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { tryLock } from 'fs-native-extensions';
import { cacheRoot } from './cache-root.ts';
import type { Report } from './keep-running.ts';

export interface Installation {
  /** The folder's name in the cache. It must change whenever the content does. */
  name: string;
  /** What the user is told is being installed. */
  title: string;
  /** The command that fills the folder; asked for only when the folder is missing. */
  command: (folder: string) => Promise<{ file: string; args: string[]; env?: Record<string, string> }>;
  report: Report;
  signal?: AbortSignal;
}

const PROGRESS_EVERY_MS = 5000;

/**
 * Returns a folder of the user's cache, filling it first if need be. A conda environment cannot be
 * renamed into place, so a lock keeps racing starts apart, and a marker written last makes it count.
 */
export async function installOnce(installation: Installation): Promise<string> {
  const { name, title, report, signal } = installation;
  const cache = cacheRoot();
  const folder = join(cache, name);
  const marker = join(folder, '.complete');
  if (existsSync(marker)) return folder;

  await mkdir(cache, { recursive: true });
  const lock = await open(`${folder}.lock`, 'a');
  try {
    if (!tryLock(lock.fd)) report(`Waiting for another process that is installing ${title}`);
    while (!tryLock(lock.fd)) await sleep(100, undefined, { signal });
    if (existsSync(marker)) return folder;
    await rm(folder, { recursive: true, force: true });
    await runInstaller(installation, folder, lock.fd);
    await writeFile(marker, '');
    return folder;
  } finally {
    await lock.close();
  }
}

async function runInstaller(
  { title, command, report, signal }: Installation,
  folder: string,
  lockFd: number,
): Promise<void> {
  const { file, args, env } = await command(folder);
  const startedAt = performance.now();
  const seconds = (): number => Math.round((performance.now() - startedAt) / 1000);
  report(`Installing ${title} into ${folder} (needed only once)`);
  const progress = setInterval(() => report(`Still installing ${title} (${seconds()} s)`), PROGRESS_EVERY_MS);
  const result = await execa(file, args, {
    env,
    // The installer shares the lock: if it outlives a killed start, the next start waits for it.
    stdio: ['ignore', 'pipe', 'pipe', lockFd as 3],
    all: true,
    reject: false,
    cancelSignal: signal,
  }).finally(() => clearInterval(progress));
  signal?.throwIfAborted();
  if (result.failed) {
    const lastLines = (result.all || result.shortMessage)?.split('\n').slice(-15).join('\n');
    throw new Error(
      `Could not install ${title}. Check the network and start again. ${file} said:\n${lastLines}`,
    );
  }
  report(`Installed ${title} in ${seconds()} s`);
}
