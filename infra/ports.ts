import { randomInt } from 'node:crypto';
import getPort, { clearLockedPorts } from 'get-port';
import type { DataFolder } from './data-folder.ts';
import type { Report } from './keep-running.ts';

export const LOOPBACK = '127.0.0.1';

/** A free loopback port: the preferred one if possible. */
export function freePort(preferred?: number): Promise<number> {
  // Below the range of outgoing connections, one of which could take the port while its server is down.
  const candidates = Array.from({ length: 50 }, () => randomInt(15_000, 32_000));
  return getPort({ host: LOOPBACK, port: preferred ? [preferred, ...candidates] : candidates });
}

/** The port that the folder used under this name last time, or a new one if that is taken. */
export async function rememberedPort(folder: DataFolder, name: string, report: Report): Promise<number> {
  // Else a restart within one process would be refused the port that it has just given up.
  clearLockedPorts();
  const before = folder.stores.ports[name];
  const port = await freePort(before);
  if (before && port !== before) report(`Port ${before} is taken; ${name} moves to ${port}`);
  folder.stores.ports[name] = port;
  await folder.saveStores();
  return port;
}
