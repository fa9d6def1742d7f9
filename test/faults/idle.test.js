import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/instance.js';
import { installInto, pack } from '../support/packing.js';
import { launch, MILEPOST } from '../support/processes.js';

const SECONDS = 10;

/** User and system time, in hundredths of a second. */
function ticksOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return Number(fields[11]) + Number(fields[12]);
}

test.skipIf(process.platform !== 'linux').each([
  ['the checkout', () => MILEPOST],
  ['an installed package', async (folder) => installInto(join(folder, 'app'), await pack(folder))],
])("run from %s, an idle instance's Node processes use under 5 percent of a core", async (_name, find) => {
  const folder = await scratchFolder();
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const up = await launch(
    [await find(folder), 'up', '--data', join(folder, 'data'), '--port', '0'],
    /is ready at/,
  );
  onTestFinished(() => up.stop());
  const pids = [
    up.pid,
    ...(await up.children()).filter((pid) => !/java|mongod/.test(readFileSync(`/proc/${pid}/comm`, 'utf8'))),
  ];
  expect(pids.length).toBeGreaterThan(1);

  const ticks = () => pids.reduce((sum, pid) => sum + ticksOf(pid), 0);
  async function percent() {
    const before = ticks();
    await setTimeout(SECONDS * 1000);
    return (ticks() - before) / SECONDS;
  }
  // The first stretch may still hold the end of the start.
  await expect.poll(percent).toBeLessThan(5);
});
