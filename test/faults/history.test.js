import { afterAll, beforeAll, expect, test } from 'vitest';
import { apiOf, startInstance } from '../support/instance.js';
import { whileFrozen } from '../support/processes.js';

let instance;
beforeAll(async () => void (instance = await startInstance()));
afterAll(() => instance.remove());

/** Sends a new truck with each request, and keeps a ledger of those that were acknowledged. */
async function streamThrough(fault) {
  const { key } = await instance.tenant();
  const api = () => apiOf(instance.url, key);
  const stream = { ledger: [], refusals: [], open: true };
  const sending = (async () => {
    for (let number = 0; stream.open; number++) {
      const truck = String(number);
      const answer = await api()
        .post('/v1/locations', { truck, lat: 1, lon: 2 })
        .catch(() => {});
      if (answer?.status === 202) stream.ledger.push(truck);
      else if (answer) stream.refusals.push(answer);
    }
  })();
  const flows = () => expect.poll(() => stream.ledger.length).toBeGreaterThan(stream.ledger.length + 50);
  try {
    await flows();
    await fault({ ...stream, flows });
    await flows();
  } finally {
    stream.open = false;
    await sending;
  }
  await expect.poll(() => instance.settled(), { timeout: 180_000 }).toBeDefined();
  const stored = new Set((await api().all('/v1/trucks')).map(({ id }) => id));
  expect(stream.ledger.filter((truck) => !stored.has(truck))).toEqual([]);
  expect(await instance.json('dlq', 'list', 'history')).toEqual([]);
  return stream;
}

test('SIGKILL of MongoDB refuses and loses nothing', async () => {
  const { refusals } = await streamThrough(() => process.kill(instance.pidOf('mongodb'), 'SIGKILL'));
  expect(refusals).toEqual([]);
});

test('while MongoDB hangs, events wait in Kafka', async () => {
  const { refusals } = await streamThrough(({ flows }) =>
    whileFrozen(instance.pidOf('mongodb'), async () => {
      await expect.poll(async () => (await instance.admin.get('/v1/tenants')).status).toBe(503);
      await flows();
    }),
  );
  expect(refusals).toEqual([]);
});

test('SIGKILL of Kafka loses nothing', () =>
  streamThrough(() => process.kill(instance.pidOf('kafka'), 'SIGKILL')));

test('while Kafka hangs, the answer is 503 with Retry-After', () =>
  streamThrough(({ refusals }) =>
    whileFrozen(instance.pidOf('kafka'), async () => {
      await expect.poll(() => refusals[0]?.status, { timeout: 15_000 }).toBe(503);
      expect(refusals[0].headers.get('retry-after')).toMatch(/^\d+$/);
    }),
  ));

test('SIGKILL of the consumer loses nothing', () =>
  streamThrough(async () => {
    const [pid] = await instance.up.children('workers');
    process.kill(pid, 'SIGKILL');
  }));

test('SIGKILL of up loses nothing', () =>
  streamThrough(async () => {
    await instance.up.stop('SIGKILL');
    instance = await startInstance({ dataDir: instance.dataDir });
  }));

test('trucks are found where they are now while movement is paused', async () => {
  const { api } = await instance.tenant();
  const fleetAt = (lat) => Array.from({ length: 300 }, (_none, truck) => ({ truck, lat, lon: truck / 10 }));
  const idsOf = async (query) => (await api.all(`/v1/trucks?${query}`)).map(({ id }) => id);
  await api.post('/v1/locations', fleetAt(10));
  await instance.settled();
  await instance.json('groups', 'pause', 'movement');
  try {
    await api.post('/v1/locations', fleetAt(20));
    await expect.poll(() => idsOf('near=20,29.9&radius=11000')).toEqual(['299', '298']);
    expect(await idsOf('box=9.85,19,9.95,21')).toEqual(['99']);
  } finally {
    await instance.json('groups', 'resume', 'movement');
  }
});
