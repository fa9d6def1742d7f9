import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serversIn } from '../../../infra/orphans.ts';
import { isRunning, scratchFolder, startOwner, startStores } from '../../support/local-stores.js';

const noServers = { kafka: false, mongodb: false };

test('a folder has one owner at a time, also without servers', async () => {
  const dir = scratchFolder();
  const first = await startStores(dir, noServers);
  await expect(startStores(dir, noServers)).rejects.toThrow(
    `already running on ${dir} (process ${process.pid})`,
  );
  await first.stop();
  await expect(startStores(dir, noServers)).resolves.toMatchObject({
    kafka: undefined,
    mongodbUri: undefined,
  });
});

test('a killed owner leaves no lock behind', async () => {
  const dir = scratchFolder();
  const owner = startOwner(dir, noServers);
  await once(owner.stdout, 'data');
  await expect(startStores(dir, noServers)).rejects.toThrow(`(process ${owner.pid})`);
  owner.kill('SIGKILL');
  await owner;
  await expect(startStores(dir, noServers)).resolves.toBeDefined();
});

test.each([
  ['{"format":2}', /has data format 2, and this Milepost reads only format 1/],
  ['{"format":1}', /stores.json is damaged/],
  ['{"form', /stores.json is damaged/],
])('a folder that says %s is refused and left as it is', async (content, message) => {
  const dir = scratchFolder();
  writeFileSync(join(dir, 'stores.json'), content);
  await expect(startStores(dir)).rejects.toThrow(message);
  expect(readFileSync(join(dir, 'stores.json'), 'utf8')).toBe(content);
});

test('a pid file that names some other process does not get it killed', async () => {
  const dir = scratchFolder();
  const bystander = spawn('sleep', ['60']);
  onTestFinished(() => void bystander.kill());
  writeFileSync(join(dir, 'kafka.pid'), `${bystander.pid}\n`);
  await startStores(dir, noServers);
  expect(isRunning(bystander.pid)).toBe(true);
});

test("only the folder's own servers count as its orphans", () => {
  const processes = [
    '   11 java -cp /jars/* kafka.Kafka run/kafka-1-23.conf',
    '   12 java -cp /jars/* kafka.tools.StorageTool format --config run/kafka-1-23.conf',
    '   13 /opt/my tools/mongod --config run/mongodb-1-23.conf',
    '   14 mongod --config run/mongodb-1-234.conf',
    '   15 less run/kafka-1-23.conf',
  ];
  expect(serversIn(processes.join('\n'), { id: '1-23' })).toEqual([11, 12, 13]);
});
