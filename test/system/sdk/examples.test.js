import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { findProgram } from '../../../dist/infra/programs.js';
import { attach } from '../../support/instance.js';
import { launch, ROOT } from '../../support/processes.js';

const instance = attach(inject('dataDir'));
const connectionFile = join(instance.dataDir, 'connection.json');
const example = (name) => join(ROOT, 'examples', name);
let tenant, python;

beforeAll(async () => {
  tenant = await instance.tenant();
  await execa(process.execPath, [example('send-positions.js'), instance.url, tenant.key]);
  const packages = ['python-confluent-kafka', 'fastavro', 'httpx', 'attrs', 'cachetools', 'authlib'];
  const check = { args: ['-c', 'import confluent_kafka.schema_registry.avro'] };
  python = await findProgram('python3', packages, console.error, { check });
});

test('the consumer sums the distance that the producer sent', async () => {
  const consumer = await launch([example('daily-distance.js'), connectionFile], / km/);
  onTestFinished(() => consumer.stop('SIGINT'));
  await expect.poll(() => consumer.output.stdout.includes(`${tenant.id}/007 2026-01-05 22.2 km`)).toBe(true);
});

test('Python reads the same reports', async () => {
  const { stdout } = await execa(python, [example('read_locations.py'), connectionFile], {
    maxBuffer: 2 ** 29,
  });
  const own = stdout.split('\n').filter((line) => line.includes(tenant.id));
  expect(own.map((line) => JSON.parse(line).fixes[0].lat)).toEqual([30, 30.1, 30.2]);
});
