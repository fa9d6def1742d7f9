import type { ChildProcess } from 'node:child_process';

export type Report = (message: string) => void;

export interface KeepRunningOptions {
  name: string;
  /** Called at once, and again after each death. */
  start: () => ChildProcess;
  report: Report;
  /** How long the process gets between SIGTERM and SIGKILL. */
  stopTimeoutMs: number;
}

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 30_000;
/** A process that lived this long was healthy, so its backoff starts over. */
const HEALTHY_AFTER_MS = 30_000;

/** Resolves, with a phrase that says how, when the process has ended or could not be spawned. */
export function ending(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    child.once('exit', (code, signal) =>
      resolve(signal ? `was ended by ${signal}` : `exited with status ${code}`),
    );
    // With a pid, the error is about a signal or a message, and the process lives on.
    child.on('error', (error) => child.pid === undefined && resolve(`could not be run (${error.message})`));
  });
}

/** Runs a process, and restarts it with backoff whenever it ends, until `stop` is called. */
export function keepRunning({ name, start, report, stopTimeoutMs }: KeepRunningOptions): {
  stop(): Promise<void>;
} {
  let running: { child: ChildProcess; ended: Promise<string> } | undefined;
  let restart: NodeJS.Timeout | undefined;
  let stopped: Promise<void> | undefined;
  let delayMs = FIRST_DELAY_MS;

  function run(): void {
    const startedAt = performance.now();
    const child = start();
    running = { child, ended: ending(child) };
    void running.ended.then((how) => {
      running = undefined;
      if (performance.now() - startedAt >= HEALTHY_AFTER_MS) delayMs = FIRST_DELAY_MS;
      runLater(how);
    });
  }

  function runLater(how: string): void {
    if (stopped) return;
    const message = `${name} ${how}; restarting it in ${delayMs / 1000} s`;
    restart = setTimeout(() => {
      try {
        run();
      } catch (error) {
        runLater(`could not be run (${(error as Error).message})`);
      }
    }, delayMs);
    delayMs = Math.min(delayMs * 2, LONGEST_DELAY_MS);
    report(message);
  }

  async function stop(): Promise<void> {
    clearTimeout(restart);
    if (!running) return;
    const { child, ended } = running;
    child.kill('SIGTERM');
    // A suspended process handles no signal until it runs again.
    child.kill('SIGCONT');
    const deadline = setTimeout(() => {
      report(`${name} did not stop within ${stopTimeoutMs / 1000} s; killing it`);
      child.kill('SIGKILL');
    }, stopTimeoutMs);
    await ended;
    clearTimeout(deadline);
  }

  run();
  return { stop: () => (stopped ??= stop()) };
}
