// A stand-in for `docker`: `node docker.js STATE_FOLDER ARGS…`. It runs a project's own commands,
// variables and health checks as plain processes, with addresses moved to loopback and paths into the folder.
import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { findKafkaTools } from '../../../dist/infra/java.js';
import { freePort } from '../../../dist/infra/ports.js';
import { findProgram } from '../../../dist/infra/programs.js';
import { isRunning, MILEPOST, ROOT } from '../processes.js';
import { composeConfig, imageSettings } from './files.js';

const INNER_PORTS = [1025, 8025, 8080, 9092, 9093, 9094];
const [state, ...args] = process.argv.slice(2);
if (args.includes('version')) process.exit(0);

const verbAt = args.findIndex((each) => each === 'up' || each === 'stop');
const { name: project, services } = await composeConfig(args.slice(1, verbAt));
const folder = join(state, project);
const pidsFile = join(folder, 'pids.json');
const pids = existsSync(pidsFile) ? JSON.parse(readFileSync(pidsFile, 'utf8')) : [];
const quiet = () => {};

const ports = {};
for (const [name, service] of Object.entries(services)) {
  for (const port of INNER_PORTS)
    ports[`${name}:${port}`] =
      service.ports?.find(({ target }) => target === port)?.published ?? (await freePort());
}

function moved(name, text) {
  let result = text
    .replace(
      new RegExp(`(?:\\b([a-z]+):)?\\b(${INNER_PORTS.join('|')})\\b`, 'g'),
      (_all, host, port) => `${host ? `${host}:` : ''}${ports[`${host ?? name}:${port}`] ?? port}`,
    )
    .replace(new RegExp(`\\b(${Object.keys(services).join('|')})(?=:\\d)|0\\.0\\.0\\.0`, 'g'), '127.0.0.1')
    .replace(/(?<=\s)\/tmp\//g, `${folder}/`);
  for (const { source, target } of services[name].volumes ?? []) {
    mkdirSync(join(folder, source), { recursive: true });
    result = result.replaceAll(target, join(folder, source));
  }
  return result;
}

/** What each image runs when it starts. */
async function commandOf({ image = '', entrypoint, command }, env) {
  if (image.startsWith('apache/kafka')) {
    const { java, classpath } = await findKafkaTools(quiet);
    const folders = ['default', 'mounted', 'final'].flatMap((kind) => {
      mkdirSync(join(folder, kind), { recursive: true });
      return [`--${kind}-configs-dir`, join(folder, kind)];
    });
    const setUp = ['-cp', classpath, 'kafka.docker.KafkaDockerWrapper', 'setup', ...folders];
    const { failed, all } = await execa(java, setUp, { env, extendEnv: false, all: true, reject: false });
    if (failed && !/already formatted/i.test(all)) throw new Error(all);
    return [java, '-cp', classpath, 'kafka.Kafka', join(folder, 'final', 'server.properties')];
  }
  if (image.startsWith('mongo')) {
    const mongod = await findProgram('mongod', 'mongodb=8.0', quiet);
    env.PATH = `${join(mongod, '..')}:${env.PATH}`;
    return command;
  }
  if (image.startsWith('axllent/mailpit')) return ['/mailpit'];
  return [...(entrypoint ?? JSON.parse(imageSettings().ENTRYPOINT)), ...command];
}

const programOf = (file) =>
  file === '/mailpit' ? findProgram('mailpit', 'mailpit', quiet) : file === 'milepost' ? MILEPOST : file;

async function start(name) {
  const service = services[name];
  // Confluent's registry exists only as an image, so the built-in one takes its place.
  if (name === 'registry') return;
  await Promise.all(Object.keys(service.depends_on ?? {}).map(up));
  const given = Object.entries(service.environment).map(([key, value]) => [key, moved(name, value)]);
  const { PATH, JAVA_TOOL_OPTIONS } = process.env;
  const env = { PATH, JAVA_TOOL_OPTIONS, ...Object.fromEntries(given), SCHEMA_REGISTRY_URL: '' };
  const options = { env, extendEnv: false, cwd: ROOT };
  const resolve = async ([file, ...rest]) => [await programOf(file), rest.map((each) => moved(name, each))];
  const command = await resolve(await commandOf(service, env));
  if (service.healthcheck?.disable) return execa(...command, options);

  const logFile = join(folder, `${name}.log`);
  const log = openSync(logFile, 'a');
  const child = spawn(...command, { ...options, detached: true, stdio: ['ignore', log, log] });
  child.unref();
  pids.unshift(child.pid);
  writeFileSync(pidsFile, JSON.stringify(pids));
  const check = await resolve(
    service.healthcheck?.test.slice(1) ?? JSON.parse(imageSettings().HEALTHCHECK.split('CMD ')[1]),
  );
  while ((await execa(...check, { ...options, reject: false })).failed) {
    if (!isRunning(child.pid))
      throw new Error(`${name} ended: ${readFileSync(logFile, 'utf8').slice(-2000)}`);
    await sleep(1000);
  }
}

const started = {};
const up = (name) => (started[name] ??= start(name));

mkdirSync(folder, { recursive: true });
if (args[verbAt] === 'up') {
  const named = args.slice(verbAt + 1).filter((each) => !each.startsWith('-'));
  await Promise.all((named.length > 0 ? named : Object.keys(services)).map(up));
} else {
  for (const pid of pids.filter(isRunning)) {
    process.kill(pid, 'SIGTERM');
    while (isRunning(pid)) await sleep(100);
  }
  rmSync(pidsFile, { force: true });
}
