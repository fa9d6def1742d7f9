import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { keepRunning } from '../../../infra/keep-running.ts';

const IDLE = 'console.log("up"); setInterval(() => {}, 1000);';
const node = (script) => () => spawn(process.execPath, ['-e', script]);
const soon = (read) => expect.poll(read, { timeout: 20_000 });

function keep(start, stopTimeoutMs = 20_000) {
  const children = [];
  const reports = [];
  const { stop } = keepRunning({
    name: 'worker',
    start: () => children[children.push(start()) - 1],
    report: (message) => reports.push(message),
    stopTimeoutMs,
  });
  onTestFinished(stop);
  return { children, reports, stop };
}

test('restarts a process that ends, waiting longer each time', async () => {
  const { reports } = keep(node('process.exit(3)'));
  await soon(() => reports.slice(0, 3)).toEqual(
    [0.25, 0.5, 1].map((seconds) => `worker exited with status 3; restarting it in ${seconds} s`),
  );
});

test('keeps trying a program that cannot be run', async () => {
  const { reports } = keep(() => spawn('milepost-no-such-program'));
  await soon(() => reports[1]).toMatch(/worker could not be run \(.*ENOENT\)/);
});

test('stops with SIGTERM and reports nothing', async () => {
  const { children, reports, stop } = keep(node(IDLE));
  await stop();
  expect(children.map((child) => child.signalCode)).toEqual(['SIGTERM']);
  expect(reports).toEqual([]);
});

test('lets a suspended process shut down by itself', async () => {
  const { children, stop } = keep(node(`process.on("SIGTERM", () => process.exit(7)); ${IDLE}`));
  await once(children[0].stdout, 'data');
  children[0].kill('SIGSTOP');
  await stop();
  expect(children[0].exitCode).toBe(7);
});

test('kills a process that ignores SIGTERM', async () => {
  const { children, reports, stop } = keep(node(`process.on("SIGTERM", () => {}); ${IDLE}`), 100);
  await once(children[0].stdout, 'data');
  await stop();
  expect(children[0].signalCode).toBe('SIGKILL');
  expect(reports).toEqual(['worker did not stop within 0.1 s; killing it']);
});
