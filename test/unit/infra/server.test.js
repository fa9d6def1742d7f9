import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startServer } from '../../../infra/server.ts';
import { scratchFolder } from '../../support/local-stores.js';

const start = (dir, script, options) =>
  startServer({
    name: 'Store',
    dir,
    command: process.execPath,
    args: ['-e', script],
    readyLine: /^listening/,
    tellingLine: /ERROR/,
    report() {},
    ...options,
  });

test('a failed start quotes the telling lines of the log', async () => {
  const dir = scratchFolder();
  const script = 'console.log("ERROR disk is full\\n" + "closing\\n".repeat(50)); process.exitCode = 4';
  await expect(start(dir, script)).rejects.toThrow(
    new Error(
      `Store did not start: it exited with status 4. From ${dir}/logs/store.log:\n  ERROR disk is full`,
    ),
  );
  expect(readdirSync(dir)).toEqual(['logs']);
});

test('a program that cannot be run fails the start', async () => {
  await expect(start(scratchFolder(), '', { command: 'milepost-no-such-program' })).rejects.toThrow(/ENOENT/);
});

test('logs stay bounded', async () => {
  const dir = scratchFolder();
  const flood = 'for (let i = 0; i < 500; i++) console.log("x".repeat(100_000));';
  const server = await start(dir, `${flood} console.log("listening"); setInterval(() => {}, 1000)`);
  await server.stop();
  const sizes = readdirSync(join(dir, 'logs')).map((name) => statSync(join(dir, 'logs', name)).size);
  expect(sizes).toHaveLength(3);
  expect(Math.max(...sizes)).toBeLessThan(11 * 2 ** 20);
});
