import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { connect, topics } from '../../dist/sdk/index.js';
import { fleetTenant } from '../support/fleet.js';
import { startInstance } from '../support/instance.js';
import { circleAt, MINUTE, northward } from '../support/movement-model.js';
import { range } from '../support/stages.js';

let instance;
beforeAll(async () => {
  instance = await startInstance({ args: ['--run', 'api'] });
});
afterAll(() => instance?.remove());

async function run(names) {
  const supervisor = await instance.run(names);
  onTestFinished(() => supervisor.stop());
  return supervisor;
}

test('reports that wait in Kafka raise no offline alert, and downtime does not count as silence', async () => {
  const tenant = await fleetTenant(instance);
  const workers = await run(['movement+fleet-alerts']);
  const rule = await tenant.rule({ type: 'offline', afterSeconds: 8 });
  onTestFinished(() => tenant.api.delete(`/v1/alert-rules/${rule.id}`));
  const report = (truck) => tenant.send(truck, northward(Date.now(), [0]));
  const offline = async () => (await tenant.events()).map(({ truck }) => truck);
  let reporting = true;
  const steady = (async () => {
    for (; reporting; await sleep(300)) await report('steady');
  })();

  await report('first');
  await expect.poll(offline).toEqual(['first']);
  await instance.admin.post('/v1/ops/groups/movement/pause');
  await report('second');
  const lag = async () => (await instance.admin.get('/v1/ops/groups/movement')).body.lagSeconds;
  await expect.poll(lag, { interval: 1000 }).toBeGreaterThan(16);
  await instance.admin.post('/v1/ops/groups/movement/resume');
  await expect.poll(offline).toEqual(['first', 'second']);

  await report('third');
  await workers.stop();
  await expect.poll(lag, { interval: 1000 }).toBeGreaterThan(16);
  const restartedAt = Date.now();
  await run(['movement+fleet-alerts']);
  await expect.poll(offline).toEqual(['first', 'second', 'third']);
  expect(Date.now() - restartedAt).toBeGreaterThan(8000);
  reporting = false;
  await steady;
});

test('killed workers lose no alert and no distance, and double none', async () => {
  const tenant = await fleetTenant(instance);
  await tenant.api.put('/v1/recipients', [{ id: 'desk' }]);
  for (const km of [20, 50, 80]) await tenant.fence(circleAt(`km ${km}`, km));
  await tenant.rule({ type: 'geofence', to: { all: true }, channels: ['inbox'] });
  const client = connect(instance.connection);
  onTestFinished(() => client.close());
  const producer = client.producer();
  const trucks = range(50).map((index) => `truck-${index}`);
  const workers = await run(['movement+fleet-alerts+message-fanout+inbox']);

  for (const [step, fix] of northward(Date.now() - 100 * MINUTE, range(100)).entries()) {
    await producer.sendAll(
      topics.locations,
      trucks.map((truck) => ({ tenant: tenant.id, truck, fixes: [fix] })),
    );
    if (step !== 20 && step !== 51) continue;
    const caught = async () =>
      (await tenant.events()).some(({ geofenceName }) => geofenceName === `km ${step - (step % 10)}`);
    await expect.poll(caught, { timeout: 120_000 }).toBe(true);
    for (const pid of await workers.children()) process.kill(pid, 'SIGKILL');
  }

  const backlog = async (group) => (await instance.admin.get(`/v1/ops/groups/${group}`)).body;
  for (const group of ['movement', 'fleet-alerts', 'message-fanout', 'inbox'])
    await expect
      .poll(() => backlog(group), { timeout: 120_000, interval: 500 })
      .toMatchObject({ lag: 0, waiting: 0, deadLetters: 0 });
  const subjects = (await tenant.api.all('/v1/recipients/desk/inbox')).map(({ subject }) => subject);
  expect([subjects.length, new Set(subjects).size]).toEqual([300, 300]);
  for (const truck of trucks) expect(await tenant.read(truck, 'trips')).toMatchObject([{ distance: 99_000 }]);
});
