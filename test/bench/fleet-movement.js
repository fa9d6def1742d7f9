import assert from 'node:assert/strict';
import { topics } from 'milepost';
import { trackersOf } from '../../services/fleet/movement/documents.ts';
import { startingWith } from '../../services/base/mongo.ts';
import { drives, sendDrives, untilRead } from './drives.js';
import { median, note, secondsOf, seeded } from './measure.js';

const TRUCKS = 10_000;
const SLOTS = 100;
const GEOFENCES = 100;
const CORNERS = 32;
const RUNS = 3;

/** Circles and star-shaped polygons, about 20 km across, where the trucks drive. */
function geofences() {
  const random = seeded(2);
  return Array.from({ length: GEOFENCES }, (_none, number) => {
    const [name, lat, lon] = [`area-${number}`, 45 + random() * 10, random() * 15];
    if (number % 2 === 0) return { name, circle: { lat, lon, radius: 10_000 } };
    const ring = Array.from({ length: CORNERS }, (_none, corner) => {
      const [angle, reach] = [(2 * Math.PI * corner) / CORNERS, 0.06 + random() * 0.06];
      return [lon + 1.5 * reach * Math.cos(angle), lat + reach * Math.sin(angle)];
    });
    return { name, polygon: { type: 'Polygon', coordinates: [[...ring, ring[0]]] } };
  });
}

/** Points a second of the two groups, which take each backlog in turn. */
export async function measureMovement({ instance, client, mongo }) {
  const producer = client.producer();
  const rates = { history: [], movement: [] };
  const steer = (group, action) => instance.admin.post(`/v1/ops/groups/${group}/${action}`);

  for (let run = 0; run <= RUNS; run++) {
    const { id: tenant, api } = await instance.tenant();
    for (const fence of geofences()) assert.equal((await api.post('/v1/geofences', fence)).status, 201);
    for (const group of Object.keys(rates)) await steer(group, 'pause');
    const rounds = [...drives({ trucks: TRUCKS, slots: SLOTS })];
    await sendDrives(producer, topics.locations, tenant, rounds);

    for (const group of Object.keys(rates)) {
      const seconds = await secondsOf(async () => {
        await steer(group, 'resume');
        await untilRead(client, group);
      });
      // The first round warms up.
      if (run > 0) rates[group].push(note(group, (TRUCKS * SLOTS) / seconds, 'points/s'));
    }

    const newest = new Map(rounds.at(-1).map(({ truck, at }) => [truck, at]));
    let stored;
    const list = async () => (stored = (await api.get(`/v1/trucks?limit=${TRUCKS}`)).body.items);
    note("The whole fleet's last positions", 1000 * (await secondsOf(list)), 'ms');
    assert.deepEqual(new Map(stored.map(({ id, last }) => [id, Date.parse(last.at)])), newest);
    const followed = await trackersOf(mongo.db())
      .find({ _id: startingWith(`${tenant}/`) })
      .map(({ _id, now }) => [_id.slice(tenant.length + 1), now.after])
      .toArray();
    assert.deepEqual(new Map(followed), newest);
  }
  return { history: median(rates.history), movement: median(rates.movement) };
}
