import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { claimDataFolder } from '../../infra/data-folder.ts';
import { serversIn } from '../../infra/orphans.ts';
import {
  countInBoth,
  pidOf,
  scratchFolder,
  startOwner,
  startStores,
  writeToBoth,
} from '../support/local-stores.js';

test('killed servers are restarted, with what they had acknowledged', async () => {
  const dir = scratchFolder();
  const stores = await startStores(dir);
  await writeToBoth(stores);
  for (const server of ['kafka', 'mongodb']) process.kill(pidOf(dir, server), 'SIGKILL');

  for (const name of ['Kafka', 'MongoDB']) {
    await expect.poll(() => stores.reports).toContain(`${name} is running again`);
    expect(stores.reports).toContainEqual(expect.stringContaining(`${name} was ended by SIGKILL`));
  }
  await writeToBoth(stores);
  expect(await countInBoth(stores)).toEqual({ kafka: 2, mongodb: 2 });
});

test.each([
  'stores.json',
  'mongodb/WiredTiger',
  'mongodb/storage.bson',
  'kafka.new',
  'kafka.pid',
  'kafka/__cluster_metadata-0/quorum-state',
])('a first start that is killed when %s appears is finished by the next', async (file) => {
  const dir = scratchFolder();
  const owner = startOwner(dir);
  await expect.poll(() => existsSync(join(dir, file)), { interval: 2 }).toBe(true);
  owner.kill('SIGKILL');
  await owner;

  const stores = await startStores(dir);
  await writeToBoth(stores);
  expect(await countInBoth(stores)).toEqual({ kafka: 1, mongodb: 1 });
  await stores.stop();

  const folder = await claimDataFolder(dir);
  folder.release();
  expect(serversIn(execaSync('ps', ['-A', '-ww', '-o', 'pid=', '-o', 'args=']).stdout, folder)).toEqual([]);
});
