import { expect } from 'vitest';
import { seeded } from '../bench/measure.js';
import { furnishedTenant } from './furnished-tenant.js';

const MINUTE = 60_000;
const ITEMS_PER_REQUEST = 5000;
const FIRST_NAMES = 'Anna Bram Chloe Daan Emre Fleur Gijs Hana Ivo Jade'.split(' ');
const MAKES = 'Volvo Scania Iveco Kia Fiat Opel Seat Mini'.split(' ');

/** In the name and tags of twenty trucks, dealers and recipients, however many there are. */
export const RARE = 'zeldzaam';

export const times = (length, make) => Array.from({ length }, (_none, index) => make(index));

/** Runs `work` for each number below `count`, several at once. */
export async function forEachOf(count, work, atOnce = 16) {
  let next = 0;
  await Promise.all(
    times(atOnce, async () => {
      while (next < count) await work(next++);
    }),
  );
}

/** Sends the items that `make` gives for each number below `count`; all must be accepted. */
export function sendMany(api, method, path, count, make, perRequest = ITEMS_PER_REQUEST) {
  async function sendPart(part) {
    const first = part * perRequest;
    const items = times(Math.min(perRequest, count - first), (index) => make(first + index)).flat();
    const { status, body } = await api[method](path, items);
    expect(body.rejected, `${path}: ${status} ${body.detail}`).toEqual([]);
  }
  return forEachOf(Math.ceil(count / perRequest), sendPart, 1);
}

/** Unique, and in no order. */
export const idOf = (kind, number) => `${kind}-${(Math.imul(number + 1, 0x9e3779b1) >>> 0).toString(36)}`;

/**
 * A furnished tenant with `size` trucks, dealers and leads, and twice as many ads and recipients.
 * One ad in eight has views. A truck has made one trip of 8 fixes, but one in 200 has a full window.
 * `ids.messages` went to all recipients.
 */
export async function grownTenant(instance, url, size) {
  const tenant = await furnishedTenant(instance, url);
  const { api, ids } = tenant;
  const random = seeded(size);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const wordOf = (number, count, usual) => (number % (count / 20) === 0 ? RARE : pick(usual));
  const now = Date.now();

  await sendMany(api, 'put', '/v1/trucks', size, (number) => {
    const make = wordOf(number, size, MAKES);
    return { id: idOf('truck', number), name: `${make} ${number}`, tags: [make.toLowerCase(), 'leased'] };
  });
  await sendMany(api, 'put', '/v1/dealers', size, (number) => ({
    id: idOf('dealer', number),
    name: `Garage ${wordOf(number, size, FIRST_NAMES)} ${number}`,
    email: number % 50 === 0 ? `${idOf('dealer', number)}@example.com` : undefined,
  }));
  await sendMany(api, 'put', '/v1/ads', 2 * size, (number) => ({
    id: idOf('ad', number),
    dealer: idOf('dealer', number % size),
    ...{ make: pick(MAKES), model: pick(['V60', 'V90']), year: pick([2014, 2020]) },
  }));
  await sendMany(api, 'put', '/v1/recipients', 2 * size, (number) => {
    const [id, name] = [idOf('driver', number), wordOf(number, 2 * size, FIRST_NAMES)];
    return { id, name: `${name} ${number}`, email: `${id}@example.com`, tags: [name.toLowerCase(), 'staff'] };
  });

  function fixesOf(number) {
    const [truck, lat, lon] = [idOf('truck', number), 44 + 10 * random(), 20 * random()];
    const count = number % 200 === 0 ? 1440 : 8;
    // Ten minutes on the road in each forty.
    const driven = (step) => 2 * Math.floor(step / 8) + Math.min(2, Math.max(0, (step % 8) - 2));
    return times(count, (step) => ({
      ...{ truck, lat, lon: lon + driven(step) / 50 },
      at: new Date(now - (count - step) * 5 * MINUTE),
    }));
  }
  await sendMany(api, 'post', '/v1/locations', size, fixesOf, 500);
  const adOf = (number) => ({ dealer: idOf('dealer', number), ad: idOf('ad', number) });
  await sendMany(api, 'post', '/v1/ad-stats', size / 4, (number) => ({
    ...adOf(number),
    views: number % 900,
  }));
  const leadOf = (number) => {
    const [id, email] = [idOf('lead', number), `${idOf('buyer', number)}@example.com`];
    return { topic: 'leads.received', event: { id, ...adOf(number), email, text: 'Is it still for sale?' } };
  };
  await sendMany(api, 'post', '/v1/events', size, leadOf, 1000);

  async function send(to) {
    const message = { to, subject: 'Depot', text: 'Use the north gate.', channels: ['inbox'] };
    const { status, body } = await api.post('/v1/messages', message);
    expect(status, body.detail).toBe(202);
    return body.id;
  }
  await forEachOf(100 + size / 50, (number) => send({ ids: [idOf('driver', number)] }));
  ids.messages = await send({ all: true });

  // With ads, a marketplace would be asked for each one's views.
  const neighbour = await instance.tenant();
  const account = { apiUrl: url, tokenUrl: url, clientId: 'id', clientSecret: 'secret' };
  await neighbour.api.put('/v1/marketplace', account);
  await instance.settled(900);
  return { ...tenant, neighbour };
}
