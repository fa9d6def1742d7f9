import assert from 'node:assert/strict';
import { connect, topics } from 'milepost';
import { startBackend } from '../../services/demo/stand-ins/backend.ts';
import { startInstance } from '../support/instance.js';
import { SLOT_MS } from './drives.js';
import { note, ratio, seeded, until } from './measure.js';

const MINUTE_MS = 60_000;
const INTERVALS = 3;
const ALLOWED_REQUESTS = 5;

/**
 * The most requests that a backend with the default settings gets for one interval's reports, as the ratio
 * `requests`. Nobody waits five minutes: an interval's reports are sent at once, and "sync now" ends it. The next
 * minute's reports arrive during that run, as they would from a live fleet.
 */
export async function measureBackendRequests({ trucks = 10_000 } = {}) {
  const backend = await startBackend();
  const env = { MILEPOST_ALLOW_HOSTS: new URL(backend.url).host };
  const instance = await startInstance({ env });
  const client = connect(instance.connection);
  try {
    return await measure(instance, client.producer(), backend, trucks);
  } finally {
    await client.close();
    await instance.remove();
    await backend.close();
  }
}

async function measure(instance, producer, backend, trucks) {
  const { id: tenant, api } = await instance.tenant();
  const idle = () => until(async () => (await api.get('/v1/backend')).body.state === 'idle', 200);
  await api.put('/v1/backend', { url: backend.url, secret: backend.secret });
  await idle();

  const random = seeded(1);
  const seconds = Array.from({ length: trucks }, () => Math.floor(random() * MINUTE_MS));
  const newest = new Map();
  // In the middle of a slot, so that each interval touches two slots of each truck: the worst case.
  let minute = (Math.floor(Date.now() / SLOT_MS) - INTERVALS - 2) * SLOT_MS + 2 * MINUTE_MS;
  async function report(minutes) {
    for (; minutes > 0; minutes--, minute += MINUTE_MS) {
      const reports = seconds.map((second, index) => {
        const [truck, at] = [`truck-${index}`, minute + second];
        newest.set(`${truck} ${new Date(at - (at % SLOT_MS)).toISOString()}`, new Date(at).toISOString());
        return {
          tenant,
          truck,
          fixes: [{ at, lat: 45 + random(), lon: 5 + random(), speed: 20, heading: 90 }],
        };
      });
      await producer.sendAll(topics.locations, reports);
    }
  }
  async function run(meanwhile) {
    await instance.settled(900);
    const before = backend.requests.count;
    await api.post('/v1/backend/sync');
    await until(() => backend.requests.count > before);
    await meanwhile?.();
    await idle();
    return backend.requests.count - before;
  }

  const counts = [];
  await report(1);
  for (let interval = 0; interval < INTERVALS; interval++) {
    await report(4);
    counts.push(note('Backend requests in an interval', await run(() => report(1)), 'requests'));
  }
  await report(1);
  await run();
  assert.deepEqual(new Map([...backend.rows].map(([id, { at }]) => [id, at])), newest);
  assert.deepEqual(backend.faults, []);

  const requests = Math.max(...counts);
  return {
    ratios: { requests: ratio(ALLOWED_REQUESTS / requests, 1) },
    figures: { backendRequests: requests },
  };
}
