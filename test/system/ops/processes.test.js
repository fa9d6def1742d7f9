import { expect, inject, onTestFinished, test } from 'vitest';
import { attach } from '../../support/instance.js';
import { isRunning } from '../../support/processes.js';
import { range } from '../../support/stages.js';

const instance = attach(inject('dataDir'));
const members = async () => (await instance.admin.get('/v1/ops/groups/history')).body.members?.length;

async function tenantWithTracks(headers) {
  const tenant = await instance.tenant();
  const fixes = range(500).map((n) => ({
    truck: `truck-${n % 50}`,
    at: new Date(Date.now() - n * 60_000).toISOString(),
    lat: 1 + n / 100,
    lon: 2,
  }));
  expect((await tenant.api.post('/v1/locations', fixes, headers)).status).toBe(202);
  await instance.json('wait');
  return tenant;
}

test('a live reset of history on several processes, and a rebuild, leave the export unchanged', async () => {
  const more = await instance.run(['history=2']);
  onTestFinished(() => more.stop());
  const { id } = await tenantWithTracks();
  const exported = async () => (await instance.cli('export', '--tenant', id, '--format', 'csv')).stdout;
  const before = await exported();
  expect(before.split('\n').length).toBeGreaterThan(500);

  console.time('live reset');
  const { reread } = await instance.json('groups', 'reset', 'history', '--shift-by', '-500', '--execute');
  console.timeEnd('live reset');
  expect(reread).toBeGreaterThanOrEqual(50);
  await instance.settled();
  expect(await exported()).toBe(before);
  expect(await instance.json('rebuild', 'history', '--tenant', id)).toMatchObject({ fixes: 500 });
  expect(await exported()).toBe(before);
});

test('the supervisor restarts a process that ends, and drains on SIGTERM', async () => {
  const supervisor = await instance.run(['history']);
  onTestFinished(() => supervisor.stop());
  const [first] = await supervisor.children();
  process.kill(first, 'SIGTERM');
  await expect.poll(async () => (await supervisor.children()).filter((pid) => pid !== first)).toHaveLength(1);
  await expect.poll(members).toBe(2);
  const [second] = await supervisor.children();
  expect(await supervisor.stop()).toBe(0);
  expect(isRunning(second)).toBe(false);
  await expect.poll(members).toBe(1);
});

test("a request's traceparent reaches a stage's log, and its work shows in the metrics", async () => {
  const worker = await instance.run(['history'], { LOG_LEVEL: 'debug' });
  onTestFinished(() => worker.stop());
  const trace = '0af7651916cd43dd8448eb211c80319c';
  await tenantWithTracks({ traceparent: `00-${trace}-b7ad6b7169203331-01` });
  await expect.poll(() => worker.output.stderr).toContain(trace);
  expect((await instance.admin.get('/metrics')).body).toMatch(
    /milepost_stage_handled_total{group="history"} [1-9]/,
  );
});
