import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { DataFolder } from './data-folder.ts';
import type { Report } from './keep-running.ts';

const GIVE_UP_AFTER_MS = 30_000;

/**
 * A server's configuration file, relative to the data folder. As the last argument of the server's
 * command line, it is also the proof that a process belongs to this folder.
 */
export function configFile(folder: Pick<DataFolder, 'id'>, server: 'kafka' | 'mongodb'): string {
  return `run/${server}-${folder.id}.conf`;
}

/** Picks a folder's servers from the output of `ps -o pid= -o args=`. */
export function serversIn(processList: string, folder: Pick<DataFolder, 'id'>): number[] {
  const endings = [
    ` kafka.Kafka ${configFile(folder, 'kafka')}`,
    ` --config ${configFile(folder, 'kafka')}`,
    ` --config ${configFile(folder, 'mongodb')}`,
  ];
  return processList
    .split('\n')
    .filter((line) => endings.some((ending) => line.trimEnd().endsWith(ending)))
    .map((line) => parseInt(line));
}

/**
 * Ends the servers that a killed owner left behind. The pid files are not asked: a pid may have been
 * reused, and the owner may have died before it wrote one.
 */
export async function endOrphans(folder: DataFolder, report: Report): Promise<void> {
  const ps = async (...args: string[]): Promise<string> => (await execa('ps', ['-A', '-ww', ...args])).stdout;
  const orphans = serversIn(await ps('-o', 'pid=', '-o', 'args='), folder);
  if (orphans.length === 0) return;

  report(`Ending the servers that an earlier run left behind (process ${orphans.join(', ')})`);
  // Both servers recover from their logs, and SIGKILL also ends one that hangs.
  await execa('kill', ['-KILL', ...orphans.map(String)], { reject: false });

  // Files and ports are free only when the last thread has gone: a zombie that still has threads is `Zl`.
  const holdsOn = (line: string): boolean => orphans.includes(parseInt(line)) && !/ Z[^l]*$/.test(line);
  const deadline = Date.now() + GIVE_UP_AFTER_MS;
  while ((await ps('-o', 'pid=', '-o', 'stat=')).split('\n').some(holdsOn)) {
    if (Date.now() > deadline) {
      throw new Error(`Process ${orphans.join(', ')} still uses ${folder.path}. End it, and start again.`);
    }
    await sleep(25);
  }
}
