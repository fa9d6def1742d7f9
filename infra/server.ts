import { spawn, type ChildProcess } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { createStream } from 'rotating-file-stream';
import { ending, keepRunning, type Report } from './keep-running.ts';

export interface ServerOptions {
  /** As the user knows it. In lower case, it names the pid file and the log. */
  name: string;
  /** The server's working folder, which gets `NAME.pid` and `logs/NAME.log`. */
  dir: string;
  command: string;
  args: string[];
  env?: Record<string, string>;
  /** The log line with which the server says that it listens. */
  readyLine: RegExp;
  /** The log lines that can explain a failure. */
  tellingLine: RegExp;
  report: Report;
  signal?: AbortSignal;
}

export interface Server {
  stop(): Promise<void>;
}

/** Generous, because recovery after a crash reads the newest segments or the journal. */
const START_TIMEOUT_MS = 600_000;
const STOP_TIMEOUT_MS = 30_000;
const LINES_KEPT = 8;

/** Starts a server, waits until it listens, and from then on keeps it running. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { name, dir, command, args, env, readyLine, tellingLine, report, signal } = options;
  signal?.throwIfAborted();
  const pidFile = join(dir, `${name.toLowerCase()}.pid`);
  const logFile = join(dir, 'logs', `${name.toLowerCase()}.log`);
  const log = createStream(`${name.toLowerCase()}.log`, { path: join(dir, 'logs'), size: '10M', rotate: 2 });
  log.on('error', (error) => report(`Cannot write ${logFile}: ${error.message}`));

  const last: string[] = [];
  const telling: string[] = [];
  let child: ChildProcess;
  let outputRead: Promise<unknown>;
  let listening = false;
  let onReady: () => void;

  function onLine(line: string): void {
    if (log.writable) log.write(`${line}\n`);
    for (const kept of tellingLine.test(line) ? [last, telling] : [last]) {
      if (kept.push(line.slice(0, 500)) > LINES_KEPT) kept.shift();
    }
    if (!readyLine.test(line)) return;
    if (listening) report(`${name} is running again`);
    onReady();
  }

  function start(): ChildProcess {
    // Detached, so that Ctrl-C reaches only the owner, which drains its services first.
    const spawned = spawn(command, args, {
      cwd: dir,
      env: { ...process.env, ...env },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    child = spawned;
    outputRead = new Promise((resolve) => spawned.once('close', resolve));
    for (const input of [spawned.stdout, spawned.stderr]) createInterface({ input }).on('line', onLine);
    try {
      if (spawned.pid) writeFileSync(pidFile, `${spawned.pid}\n`);
    } catch (error) {
      // On a full disk. Left to run, it would hold the port against every later start, and never be stopped.
      spawned.kill('SIGKILL');
      throw error;
    }
    return spawned;
  }

  const keeper = keepRunning({
    name,
    start,
    report: (message) => listening && report(`${message} (its log is ${logFile})`),
    stopTimeoutMs: STOP_TIMEOUT_MS,
  });
  // An owner that crashes, or exits without stopping, still takes its servers along.
  const onOwnerExit = (): boolean => child.kill('SIGTERM');
  process.on('exit', onOwnerExit);

  async function stop(): Promise<void> {
    await keeper.stop();
    await outputRead;
    process.off('exit', onOwnerExit);
    rmSync(pidFile, { force: true });
    await new Promise<void>((resolve) => (log.writable ? log.end(resolve) : resolve()));
  }

  const failure = await new Promise<string | void>((resolve) => {
    onReady = resolve;
    void ending(child).then(resolve);
    setTimeout(resolve, START_TIMEOUT_MS, `was not ready after ${START_TIMEOUT_MS / 1000} s`).unref();
    signal?.addEventListener('abort', () => resolve('was interrupted'), { once: true });
  });
  if (!failure) {
    listening = true;
    return { stop };
  }

  // A server that has served nobody has nothing to save, and may ignore SIGTERM until it is up.
  child!.kill('SIGKILL');
  await stop();
  signal?.throwIfAborted();
  const lines = (telling.length > 0 ? telling : last).map((line) => `\n  ${line}`).join('');
  throw new Error(`${name} did not start: it ${failure}. From ${logFile}:${lines}`);
}
