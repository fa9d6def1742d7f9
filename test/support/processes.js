import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const MILEPOST = `${ROOT}dist/services/cli/main.js`;

/** Runs the command line to its end, whatever its exit status. */
export const milepost = (args, options) =>
  execa(process.execPath, [MILEPOST, ...args], { reject: false, maxBuffer: 2 ** 30, ...options });

/** Starts a Node program, and resolves when its stdout matches `ready`. `through` is a command that runs it. */
export async function launch(args, ready, { through = [], ...options } = {}) {
  const [program, ...words] = [...through, process.execPath, ...args];
  const child = execa(program, words, {
    reject: false,
    buffer: false,
    forceKillAfterDelay: false,
    ...options,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (data) => (output[name] += data));
  const died = child.then(() => {
    throw new Error(`${args.join(' ')} ended:\n${output.stderr}`);
  });
  died.catch(() => {});
  while (!ready.test(output.stdout)) await Promise.race([once(child.stdout, 'data'), died]);

  return {
    pid: child.pid,
    output,
    /** The ids of the processes that it has started. */
    async children(title = '') {
      const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,args=']);
      const rows = stdout.split('\n').map((line) => /(\d+)\s+(\d+)\s+(.*)/.exec(line));
      return rows
        .filter((row) => Number(row?.[2]) === child.pid && row[3].includes(title))
        .map((row) => Number(row[1]));
    },
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      const [code] =
        child.exitCode === null && child.signalCode === null ? await once(child, 'exit') : [child.exitCode];
      return code;
    },
  };
}

export const pidOf = (dataDir, server) => Number(readFileSync(join(dataDir, `${server}.pid`), 'utf8'));

export const ps = (pid, field) =>
  execaSync('ps', ['-ww', '-o', `${field}=`, '-p', pid], { reject: false }).stdout.trim();

export const isRunning = (pid) => /^[^Z]/.test(ps(pid, 'stat'));

export async function whileFrozen(pid, check) {
  process.kill(pid, 'SIGSTOP');
  await check().finally(() => process.kill(pid, 'SIGCONT'));
}
