import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { cacheRoot } from '../../infra/cache-root.ts';
import { kafkaProperties } from '../../infra/kafka-settings.ts';
import { freePort } from '../../infra/ports.ts';
import { composeConfig, imageSettings } from '../support/compose/files.js';
import { apiOf, scratchFolder, startInstance } from '../support/instance.js';
import { kafkaClient, withKafka, withMongodb } from '../support/local-stores.js';
import { expectMainJob } from '../support/main-job.js';
import { isRunning, milepost, ROOT } from '../support/processes.js';

const DOCKER = join(ROOT, 'test/support/compose/docker.js');

async function scratch() {
  const folder = await scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The Compose files in a folder of their own, with the `.env` that the manual makes. */
async function project(settings = '') {
  const cwd = await scratch();
  for (const file of ['docker-compose.yml', 'infra'])
    cpSync(join(ROOT, file), join(cwd, file), { recursive: true });
  const envFile = join(cwd, '.env');
  writeFileSync(envFile, settings);
  const makeEnv = async () => {
    await execa('sh', ['infra/make-env.sh'], { cwd });
    return parseEnv(readFileSync(envFile, 'utf8'));
  };
  return { cwd, envFile, makeEnv, env: await makeEnv() };
}

test('secrets are made once, and none has a default', async () => {
  const { cwd, env, envFile, makeEnv } = await project('LOG_LEVEL=warn');
  const { LOG_LEVEL, ...secrets } = env;
  expect(LOG_LEVEL).toBe('warn');
  expect(new Set(Object.values(secrets).filter((each) => /^[\da-f]{48}$/.test(each))).size).toBe(7);
  expect(statSync(envFile).mode & 0o777).toBe(0o600);
  expect(await makeEnv()).toEqual(env);
  for (const name of Object.keys(secrets))
    await expect(composeConfig([], { cwd, env: { [name]: '' } })).rejects.toThrow(
      new RegExp(`${name}.*make-env`),
    );
});

test('only the API can be opened beyond loopback, and workers scale', async () => {
  const { cwd } = await project('API_HOST=0.0.0.0\nWORKERS=3\nMAIL_FROM=news@example.com');
  const { services } = await composeConfig([], { cwd });
  const open = Object.keys(services).filter((name) =>
    services[name].ports?.some((port) => port.host_ip !== '127.0.0.1'),
  );
  expect(open).toEqual(['api']);
  expect(services.workers).toMatchObject({
    deploy: { replicas: 3 },
    environment: { MAIL_FROM: 'news@example.com' },
  });
  expect(services.workers.ports).toBeUndefined();
  expect(imageSettings().USER).toMatch(/^[1-9]/);
});

test('Kafka has the same settings in a container as outside', async () => {
  const { kafka } = (await composeConfig([], { cwd: (await project()).cwd })).services;
  expect(readFileSync(join(ROOT, 'infra/pom.xml'), 'utf8')).toContain(
    `<kafka.version>${kafka.image.split(':')[1]}<`,
  );
  const settings = kafkaProperties({})
    .trim()
    .split('\n')
    .map((line) => line.split('='))
    .filter(([name]) => !/^listener|voters|dirs|inter.broker.listener/.test(name))
    .map(([name, value]) => [`KAFKA_${name.toUpperCase().replaceAll('.', '_')}`, value]);
  expect(kafka.environment).toMatchObject(Object.fromEntries(settings));
});

test("the project's commands, outside containers, run the main job and catch mail", async () => {
  let settings = '';
  for (const name of ['API', 'KAFKA', 'MONGODB', 'MAILPIT']) settings += `${name}_PORT=${await freePort()}\n`;
  const { cwd, env } = await project(settings);
  const compose = (...args) => execa(process.execPath, [DOCKER, cwd, 'compose', ...args], { cwd });
  onTestFinished(() => compose('stop'), 120_000);
  await compose('up');

  const { api } = await expectMainJob({
    url: `http://127.0.0.1:${env.API_PORT}`,
    adminKey: env.MILEPOST_ADMIN_KEY,
  });
  await api.put('/v1/recipients', [{ id: 'driver-1', email: 'driver-1@example.com' }]);
  await api.post('/v1/messages', { to: { all: true }, subject: 'Caught', text: '.', channels: ['email'] });
  const mailUrl = `http://127.0.0.1:${env.MAILPIT_PORT}`;
  const mail = apiOf(mailUrl, undefined, {
    authorization: `Basic ${btoa(`milepost:${env.MAILPIT_PASSWORD}`)}`,
  });
  await expect
    .poll(async () => (await mail.get('/api/v1/messages')).body.messages)
    .toMatchObject([{ Subject: 'Caught' }]);

  const topicsFor = (password) =>
    withKafka(
      kafkaClient(
        { brokers: [`127.0.0.1:${env.KAFKA_PORT}`], username: 'milepost', password },
        { retry: { retries: 0 } },
      ).admin(),
      (admin) => admin.listTopics(),
    );
  expect(await topicsFor(env.KAFKA_PASSWORD)).toContain('milepost.locations');
  await expect(topicsFor('wrong')).rejects.toThrow(/authentication failed/i);
  expect((await apiOf(mailUrl).get('/api/v1/messages')).status).toBe(401);
  await expect(
    withMongodb(`mongodb://127.0.0.1:${env.MONGODB_PORT}/milepost?directConnection=true`, (db) =>
      db.collections(),
    ),
  ).rejects.toThrow(/requires authentication/);
});

/** A machine without Java, mongod and conda, whose `docker` is the given script. */
async function onlyDocker() {
  const folder = await scratch();
  const bin = join(folder, 'bin');
  mkdirSync(bin);
  symlinkSync(which.sync('ps'), join(bin, 'ps'));
  const setDocker = (script) => writeFileSync(join(bin, 'docker'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { folder, setDocker, dataDir: join(folder, 'data'), env: { PATH: bin, XDG_CACHE_HOME: folder } };
}

test('with only Docker, `up` runs its stores by Compose, and keeps them there', async () => {
  const { folder, setDocker, dataDir, env } = await onlyDocker();
  setDocker(
    `PATH='${process.env.PATH}' XDG_CACHE_HOME='${join(cacheRoot(), '..')}' exec '${process.execPath}' '${DOCKER}' '${folder}' "$@"`,
  );
  const storePids = () =>
    Object.values(JSON.parse(readFileSync(join(dataDir, 'stores.json'), 'utf8')).composeProjects).flatMap(
      (name) => JSON.parse(readFileSync(join(folder, name, 'pids.json'), 'utf8')),
    );
  const first = await startInstance({ dataDir, env });
  onTestFinished(() => first.up.stop(), 120_000);
  const { key } = await expectMainJob(first.connection);
  const pids = storePids();
  expect(pids).toHaveLength(2);
  expect(await first.up.stop()).toBe(0);
  expect(pids.filter(isRunning)).toEqual([]);

  // Programs that turn up later must not bring empty stores.
  const second = await startInstance({ dataDir, env: { PATH: `${env.PATH}:${process.env.PATH}` } });
  onTestFinished(() => second.up.stop(), 120_000);
  expect(await apiOf(second.url, key).all('/v1/trucks')).toMatchObject([{ id: '007' }]);
  expect(existsSync(join(dataDir, 'kafka'))).toBe(false);
  await second.up.stop();

  setDocker('exit 1');
  expect((await milepost(['up', '--data', dataDir], { env })).stderr).toMatch(
    /in Docker, which does not answer/,
  );
});

test('`up` says what to install, or what Docker said, and never leaves its own data for Docker', async () => {
  const { setDocker, dataDir, env } = await onlyDocker();
  const refusal = async (folder) => (await milepost(['up', '--data', folder], { env })).stderr;
  setDocker('[ "$1" = compose ]');
  expect(await refusal(dataDir)).toMatch(/Milepost needs .*micromamba.*A running Docker/);

  setDocker('case "$*" in *" up "*) echo no such image >&2; exit 1; esac');
  expect(await refusal(`${dataDir}-2`)).toMatch(/did not start.*Docker said:\nno such image/);
  for (const store of ['kafka', 'mongodb']) mkdirSync(join(dataDir, store));
  expect(await refusal(dataDir)).toMatch(/Milepost needs .* by itself\.$/);
});
