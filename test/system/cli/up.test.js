import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { apiOf, startInstance } from '../../support/instance.js';
import { isRunning, milepost } from '../../support/processes.js';
import { testFolder } from '../../support/test-folder.js';

async function start(options) {
  const instance = await startInstance(options);
  onTestFinished(() => instance.up.stop());
  return instance;
}

async function expectCleanStop({ up, pidOf, connection }, signal) {
  const pids = [pidOf('kafka'), pidOf('mongodb'), ...(await up.children())];
  expect(await up.stop(signal)).toBe(0);
  expect(pids.filter(isRunning)).toEqual([]);
  for (const secret of [connection.adminKey, connection.kafkaPassword, connection.mongodbUri]) {
    expect(up.output.stdout + up.output.stderr).not.toContain(secret);
  }
}

test('beside another instance, up keeps its data and stops all that it started', async () => {
  const cwd = testFolder();
  const dataDir = join(cwd, 'data');
  const first = await start({ dataDir, cwd });
  expect(statSync(join(dataDir, 'connection.json')).mode & 0o777).toBe(0o600);
  const { key } = JSON.parse((await milepost(['tenants', 'create', 'acme', '--json'], { cwd })).stdout);
  await apiOf(first.url, key).post('/v1/locations', { truck: '007', lat: 1, lon: 2 });
  await first.settled();
  await expectCleanStop(first, 'SIGINT');

  const refused = await milepost(['up', '--data', dataDir, '--port', '0'], {
    env: { MILEPOST_SLOT_SECONDS: '60' },
    timeout: 90_000,
  });
  expect(refused).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('MILEPOST_SLOT_SECONDS=300'),
  });

  const second = await start({ dataDir });
  expect(await apiOf(second.url, key).all('/v1/trucks')).toMatchObject([{ id: '007' }]);
  await expectCleanStop(second, 'SIGTERM');
}, 300_000);

test('the demo drives a fleet, sends a broadcast and takes leads', async () => {
  const { admin, up } = await start({ dataDir: testFolder(), args: ['--demo'] });
  const [{ id }] = await admin.all('/v1/tenants');
  await expect.poll(() => admin.all(`/v1/trucks?tenant=${id}`)).not.toEqual([]);
  expect(up.output.stdout).toContain('milepost export');
  const [, mailUrl] = /Read their mail at (\S+)/.exec(up.output.stdout);
  await expect.poll(async () => (await fetch(mailUrl)).text()).toContain('driver-40@demo.example');
  const [message] = await admin.all(`/v1/messages?tenant=${id}`);
  await expect
    .poll(async () => (await admin.get(`/v1/messages/${message.id}?tenant=${id}`)).body.channels)
    .toMatchObject({ inbox: { sent: 40 }, push: { sent: 40 }, sms: { sent: 5 } });

  const overview = () => admin.all(`/v1/dealers/dealer-01/stats?tenant=${id}`);
  await expect
    .poll(async () =>
      (await overview()).filter(({ views, benchmark }) => views > 0 && benchmark?.leadsPerDay > 0),
    )
    .toHaveLength(8);
  const newest = async () => (await admin.get(`/v1/leads?tenant=${id}&limit=1`)).body.items[0];
  await expect.poll(newest).toMatchObject({ source: expect.any(String), enrichment: 'found' });
  const trail = `/v1/leads/${(await newest()).id}/trail?tenant=${id}`;
  await expect
    .poll(async () => (await admin.get(trail)).body.partners)
    .toMatchObject([{ state: 'sent' }, { state: 'sent' }]);
});

test.each([
  [2, ['nonsense'], {}, 'unknown command'],
  [1, ['wait'], {}, 'No instance runs from this folder'],
  [1, ['up'], { LOG_LEVEL: 'loud' }, 'LOG_LEVEL'],
])('exit status %i for %j', async (exitCode, args, env, message) => {
  const result = await milepost(args, { env, cwd: testFolder() });
  expect(result).toMatchObject({ exitCode, stdout: '', stderr: expect.stringContaining(message) });
});
