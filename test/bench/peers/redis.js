import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '../../../infra/ports.ts';
import { findProgram } from '../../../infra/programs.ts';
import { startServer } from '../../../infra/server.ts';

/** Redis for BullMQ. `appendfsync` is set to match the flushing of the topics that it stands beside. */
export async function startRedis(workDir, appendfsync = 'everysec') {
  const dir = join(workDir, 'redis');
  await mkdir(dir, { recursive: true });
  const port = await freePort();
  const { stop } = await startServer({
    name: 'Redis',
    dir,
    command: await findProgram('redis-server', 'redis-server', console.error),
    args: [
      '--bind',
      '127.0.0.1',
      '--port',
      String(port),
      '--save',
      '',
      '--appendonly',
      'yes',
      '--appendfsync',
      appendfsync,
    ],
    readyLine: /Ready to accept connections/,
    tellingLine: /#/,
    report: console.error,
  });
  return { connection: { host: '127.0.0.1', port }, stop };
}
