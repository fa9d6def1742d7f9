import { cp, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { dockerfileStages } from '../support/compose/files.js';
import { attach, scratchFolder } from '../support/instance.js';
import { expectMainJob } from '../support/main-job.js';
import { installInto, pack } from '../support/packing.js';
import { launch, ROOT } from '../support/processes.js';

const TSC = join(ROOT, 'node_modules/typescript/bin/tsc');

/** A user's code: it sends a fix over HTTP and finds it with a stage. */
const ROUND_TRIP = `
import { readFileSync } from 'node:fs';
import { connect, createHttpProducer, defineStage, topics, type ConnectOptions } from 'milepost';

export async function roundTrip(truck: string): Promise<number> {
  const connection = JSON.parse(readFileSync(process.env.CONNECTION!, 'utf8')) as ConnectOptions & { url: string };
  const producer = createHttpProducer({ url: connection.url, key: process.env.TENANT_KEY! });
  await producer.send(topics.locations, { truck, fixes: [{ lat: 30.27, lon: -97.74 }] });
  await producer.close();

  const client = connect(connection);
  return new Promise<number>((resolve, reject) => {
    const stage = defineStage({
      name: truck,
      from: topics.locations,
      handle(report) {
        // @ts-expect-error The event has its schema's type, and not any.
        void report.lorry;
        if (report.truck === truck) resolve(report.fixes[0]!.lat);
      },
    });
    client.run(stage).catch(reject);
  }).finally(() => client.close());
}`;

const NEST_SERVICE = `
import { Injectable } from '@nestjs/common';
import { roundTrip } from './round-trip';

@Injectable()
export class TrackService {
  track = roundTrip;
}`;

const NEST_SPEC = `
import { Test } from '@nestjs/testing';
import { TrackService } from './track.service';

it('sends and reads', async () => {
  const module = await Test.createTestingModule({ providers: [TrackService] }).compile();
  expect(await module.get(TrackService).track('from-jest')).toBe(30.27);
}, 120_000);`;

let folder;
beforeAll(async () => void (folder = await scratchFolder()));
afterAll(() => rm(folder, { recursive: true, force: true }));

async function start(program, name) {
  const dataDir = join(folder, `${name}-data`);
  const up = await launch([program, 'up', '--data', dataDir, '--port', '0'], /is ready at/, { cwd: folder });
  return { ...attach(dataDir), stop: () => up.stop() };
}

async function expectToWork(program, name) {
  const instance = await start(program, name);
  onTestFinished(instance.stop, 120_000);
  await expectMainJob(instance.connection, program);
}

describe('from npm pack', () => {
  let archive, app, program, instance, env;
  const node = async (cwd, args, more) =>
    (await execa(process.execPath, args, { cwd, env: { ...env, ...more } })).stdout;

  beforeAll(async () => {
    archive = await pack(folder);
    app = join(folder, 'app');
    program = await installInto(app, archive, '@types/node@20');
    instance = await start(program, 'packed');
    env = {
      CONNECTION: join(instance.dataDir, 'connection.json'),
      TENANT_KEY: (await instance.tenant()).key,
    };
    return instance.stop;
  });

  test('`up` runs the main job and serves the console', async () => {
    await expectMainJob(instance.connection, program);
    expect(await readdir(join(app, 'node_modules/milepost/infra'))).toEqual(
      expect.arrayContaining(['monitoring', 'stores.compose.yml']),
    );
  });

  test('the SDK works with its types from ESM', async () => {
    await writeFile(join(app, 'main.ts'), `${ROUND_TRIP}\nconsole.log(await roundTrip('from-esm'));`);
    await node(app, [
      TSC,
      '--strict',
      '--module',
      'nodenext',
      '--lib',
      'es2023',
      '--types',
      'node',
      'main.ts',
    ]);
    expect(await node(app, ['main.js'])).toBe('30.27');
  });

  test.each([
    ['import', ['--eval', 'import("milepost")'], 'dist/sdk/index.js'],
    ['require', ['--eval', 'require("milepost")'], 'dist/sdk/index.js'],
    [
      'require without ESM',
      ['--no-experimental-require-module', '--eval', 'require("milepost")'],
      'dist/sdk.cjs',
    ],
  ])('%s loads no server code', async (name, args, entry) => {
    const reports = join(folder, name);
    await node(app, args, { NODE_V8_COVERAGE: reports });
    const { result } = JSON.parse(await readFile(join(reports, (await readdir(reports))[0]), 'utf8'));
    const loaded = result.map(({ url }) => url);
    expect(loaded).toContainEqual(expect.stringContaining(entry));
    expect(
      loaded.filter((url) =>
        /dist\/(services|infra)|node_modules\/(express|mongodb|nodemailer|execa)\//.test(url),
      ),
    ).toEqual([]);
  });

  test('the SDK works with its types from a new NestJS project, and under its Jest', async () => {
    const flags = ['--strict', '--skip-git', '--skip-install', '--package-manager', 'npm'];
    await execa('npx', ['--yes', '--prefer-offline', '@nestjs/cli@11', 'new', 'nest', ...flags], {
      cwd: folder,
    });
    const cwd = join(folder, 'nest');
    await installInto(cwd, archive);
    await writeFile(join(cwd, 'src/round-trip.ts'), ROUND_TRIP);
    await writeFile(join(cwd, 'src/track.service.ts'), NEST_SERVICE);
    await writeFile(join(cwd, 'src/track.service.spec.ts'), NEST_SPEC);

    await execa('npm', ['run', 'build'], { cwd });
    expect(
      await node(cwd, ['--eval', 'require("./dist/round-trip").roundTrip("from-nest").then(console.log)']),
    ).toBe('30.27');
    expect((await execa('npm', ['test', '--', 'track'], { cwd, env })).stderr).toMatch(/Tests:.*1 passed/);
    // As older projects are set up.
    const older = ['--module', 'commonjs', '--target', 'es2021', '--skipLibCheck', '--types', 'node'];
    await node(cwd, [TSC, '--noEmit', '--strict', ...older, 'src/round-trip.ts']);
  });
});

test('from a git URL, `up` runs the main job and serves the console', async () => {
  const { stdout: commit } = await execa('git', ['rev-parse', 'HEAD'], { cwd: ROOT });
  const url = `git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}#${commit}`;
  await expectToWork(await installInto(join(folder, 'from-git'), url), 'git');
});

test("the Dockerfile's steps, outside a container, give a `milepost` that does so too", async () => {
  const stages = dockerfileStages();
  const appOf = (stage) => join(folder, `stage-${stage}`);
  for (const [index, steps] of stages.entries()) {
    const cwd = appOf(index);
    await mkdir(cwd);
    for (const [instruction, rest] of steps) {
      if (instruction === 'RUN') await execa(rest, { cwd, shell: true });
      if (instruction !== 'COPY') continue;
      const [from, paths] = rest.startsWith('--from=build')
        ? [appOf(0), rest.replace('--from=build /app/', '')]
        : [ROOT, rest];
      const sources = paths.split(' ');
      const target = sources.pop();
      for (const source of sources)
        await cp(join(from, source), join(cwd, target, target.endsWith('/') ? source : ''), {
          recursive: true,
          verbatimSymlinks: true,
        });
    }
  }
  await rm(appOf(0), { recursive: true });
  // The image never starts stores itself, but this test must.
  await cp(join(ROOT, 'infra/pom.xml'), join(appOf(1), 'infra/pom.xml'));
  await expectToWork(join(appOf(1), 'bin/milepost'), 'image');
});
