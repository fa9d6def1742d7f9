import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { doctorOn } from '../support/clusters/checks.js';
import { attach } from '../support/instance.js';
import { leadsTenant } from '../support/leads.js';
import { launch, MILEPOST } from '../support/processes.js';
import { testFolder } from '../support/test-folder.js';

const DISK_MB = 1024;
const OWN_MOUNTS = ['--map-root-user', '--mount'];
const mayMount = !execaSync('unshare', [...OWN_MOUNTS, 'true'], { reject: false }).failed;

/** A tmpfs that only programs started `through` it see at `folder`. The test reaches it at `outside`. */
async function smallDisk() {
  const folder = testFolder();
  const mount = `mount -t tmpfs -o size=${DISK_MB}m none "$0" && echo mounted && exec cat`;
  const holder = execa('unshare', [...OWN_MOUNTS, 'sh', '-c', mount, folder], { reject: false });
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  const through = ['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
  return { folder, through, outside: `/proc/${holder.pid}/root${folder}` };
}

test.runIf(mayMount)('a full disk gives 503, and all that got 202 is there once space is freed', async () => {
  const { folder, through, outside } = await smallDisk();
  const up = await launch([MILEPOST, 'up', '--data', folder, '--port', '0'], /is ready/, { through });
  onTestFinished(() => up.stop());
  const instance = attach(outside);
  const { api, post, found } = await leadsTenant(instance);
  const ledger = { trucks: [], leads: [] };
  let sent = 0;
  async function sendBoth() {
    const id = String(sent++);
    const answers = await Promise.all([
      api.post('/v1/locations', { truck: id, lat: 1, lon: 2 }),
      post({ id, dealer: 'd1' }),
    ]);
    for (const [index, { status, headers }] of answers.entries()) {
      if (status === 202) Object.values(ledger)[index].push(id);
      else if (status !== 503 || !headers.has('retry-after')) wrong.push(status);
    }
    return answers.map(({ status }) => status);
  }
  const wrong = [];
  const until = (status) =>
    expect.poll(sendBoth, { timeout: 240_000, interval: 5 }).toEqual([status, status]);
  await until(202);

  const ballast = `${outside}/ballast`;
  await expect(writeFile(ballast, Array(DISK_MB).fill(Buffer.alloc(2 ** 20)))).rejects.toThrow(/ENOSPC/);
  await until(503);
  expect((await doctorOn({}, ['--data', outside])).failures).toMatch(
    /disk data folder: .* has 0\.\d of 1\.0 GiB free/,
  );
  await until(503);

  await rm(ballast);
  await until(202);
  await expect.poll(() => instance.settled(), { timeout: 240_000 }).toMatchObject({ deadLetters: 0 });
  expect(wrong).toEqual([]);
  expect((await api.all('/v1/trucks')).map(({ id }) => id)).toEqual(expect.arrayContaining(ledger.trucks));
  expect(await found()).toEqual(expect.arrayContaining(ledger.leads));
});
