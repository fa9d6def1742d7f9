import { once } from 'node:events';
import { get } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openLive } from '../support/event-stream.js';
import { apiOf, startInstance } from '../support/instance.js';
import { APPS, phoneOf } from '../support/phone-apps.js';
import { whileFrozen } from '../support/processes.js';

let instance;
beforeAll(async () => void (instance = await startInstance({ env: { LOG_LEVEL: 'debug' } })));
afterAll(() => instance.remove());

const fix = { at: Date.now(), lat: 52, lon: 4, speed: 10, heading: 90, accuracy: 5 };
const metrics = async () => (await instance.admin.get('/metrics')).body;

test('phones go on without MongoDB, are told to wait without Kafka, and leave their key in no log', async () => {
  const { api } = await instance.tenant();
  const setup = (await api.post('/v1/trucks/7/phone')).body;
  const phone = phoneOf(setup);
  const statuses = (sent) => Promise.all(APPS.map(async (app) => (await phone[app](sent)).status));
  expect(await statuses(fix)).toEqual(APPS.map(() => 200));

  await whileFrozen(instance.pidOf('mongodb'), async () => {
    expect(await statuses({ ...fix, lat: 95 })).toEqual(APPS.map(() => 200));
    await expect.poll(async () => (await api.get('/v1/phones/refusals')).status).toBe(503);
    expect(await statuses(fix)).toEqual(APPS.map(() => 200));
  });
  const counts = async () => (await api.all('/v1/phones/refusals')).map(({ app, count }) => [app, count]);
  await expect
    .poll(async () => Object.fromEntries(await counts()))
    .toEqual({ traccar: 3, osmand: 1, owntracks: 1, overland: 1 });

  await whileFrozen(instance.pidOf('kafka'), async () => {
    expect(await statuses(fix)).toEqual(APPS.map(() => 503));
  });
  await expect.poll(() => statuses(fix)).toEqual(APPS.map(() => 200));

  const traceparent = `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01`;
  for (const path of [
    `osmand/${setup.key}`,
    `traccar/${setup.key}`,
    `osmand/${setup.key}%zz`,
    `x/${setup.key}`,
  ]) {
    await apiOf(instance.url).get(`/v1/phones/${path}`, undefined, { traceparent });
  }
  await expect.poll(() => instance.up.output.stderr).toContain('/v1/phones/osmand/{key}');
  expect(instance.up.output.stderr + (await metrics())).not.toContain(setup.key);
});

test('a stream that is not read is dropped, and the others go on', async () => {
  const { api, key } = await instance.tenant();
  const readers = async () =>
    [...(await metrics()).matchAll(/^milepost_live_readers\S* (\d+)/gm)].reduce(
      (sum, [, count]) => sum + Number(count),
      0,
    );
  const stalled = get(`${instance.url}/v1/locations/live`, { headers: { authorization: `Bearer ${key}` } });
  await once(
    stalled.on('error', () => {}),
    'response',
  );
  const live = await openLive(instance.url, key);
  expect(await readers()).toBe(2);

  // Long ids fill the connection's buffers soon.
  const trucks = Array.from({ length: 2000 }, (_none, number) => '🚚'.repeat(120) + number);
  await expect
    .poll(
      async () => {
        await api.post(
          '/v1/locations',
          trucks.map((truck) => ({ truck, lat: 1, lon: 2 })),
        );
        return readers();
      },
      { interval: 1000, timeout: 180_000 },
    )
    .toBe(1);

  await api.post('/v1/locations', { truck: 'last', lat: 3, lon: 4 });
  await expect.poll(() => live.seen('last')).toEqual([3]);
  live.close();
  stalled.destroy();
  await expect.poll(readers).toBe(0);
});
