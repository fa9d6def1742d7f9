import fc from 'fast-check';
import { expect, inject, onTestFinished, test } from 'vitest';
import { freePort } from '../../../infra/ports.ts';
import { completeLabels, labelsOf } from '../../../services/fleet/trucks/labels.ts';
import { dropStaleSuffixes } from '../../../services/fleet/trucks/suffixes.ts';
import { openLive } from '../../support/event-stream.js';
import { attach } from '../../support/instance.js';
import { withMongodb } from '../../support/local-stores.js';
import { suffixesAdded } from '../../support/suffixes.js';

const instance = attach(inject('dataDir'));
const SLOT_MS = 300_000;
const START = Date.parse('2024-03-01T00:00:00Z');
const iso = (at) => new Date(at).toISOString();

async function fleetOf(positions) {
  const tenant = await instance.tenant();
  await tenant.api.post('/v1/locations', positions);
  await instance.settled();
  /** In pages of two, so that every query is also paged. */
  async function ids(query, cursor = '') {
    const { items, next } = (await tenant.api.get(`/v1/trucks?limit=2&${query}&cursor=${cursor}`)).body;
    return [...items.map(({ id }) => id), ...(next ? await ids(query, next) : [])];
  }
  return { ...tenant, ids };
}

test('tags and names are all found, also in labels that an earlier release stored', async () => {
  const { api, id: tenant } = await instance.tenant();
  const labels = Array.from({ length: 300 }, (_none, id) => ({
    id,
    tags: ['all', `depot ${id % 7}`, ...(id % 5 === 0 ? [`\u{1F69A}${id}`, `\uFF21${id}`] : [])],
  }));
  await api.put('/v1/trucks', labels);
  await withMongodb(instance.connection.mongodbUri, async (db) => {
    await labelsOf(db).insertOne({ _id: `${tenant}/a/b`, name: 'Škoda', tags: ['old'] });
    await completeLabels(db);
  });
  const expected = new Set(['old', ...labels.flatMap(({ tags }) => tags)]);
  expect((await api.get('/v1/truck-tags')).body.items).toEqual([...expected].sort());
  await api.post('/v1/locations', { truck: 'a/b', lat: 1, lon: 2 });
  await instance.settled();
  expect(await api.all('/v1/trucks?search=skoda')).toMatchObject([{ id: 'a/b' }]);
});

test('trucks have names and tags, and are found by them', async () => {
  const { api, ids } = await fleetOf(['7', 'a/b', 'c', 'd', 'e'].map((truck) => ({ truck, lat: 1, lon: 2 })));
  const { body } = await api.put('/v1/trucks', [
    { id: 7, name: 'Citroën Jumper', tags: ['north', 'cold', 'cold'] },
    { id: 'a/b', name: 'Volvo (old)', tags: ['north'] },
    { id: 'e', tags: ['north'] },
    { id: 'new', name: 'Not on the road yet' },
    { id: 'c', tags: 'north' },
  ]);
  expect(body).toMatchObject({ accepted: 4, rejected: [{ index: 4 }] });
  expect((await api.all('/v1/trucks'))[0]).toMatchObject({ name: 'Citroën Jumper', tags: ['north', 'cold'] });
  expect(await ids('tag=north')).toEqual(['7', 'a/b', 'e']);
  expect(await ids('search=jump+CITROEN')).toEqual(['7']);
  expect(await ids('search=(&tag=north')).toEqual(['a/b']);
  expect(await ids('search=A/')).toEqual(['a/b']);
  expect((await api.get('/v1/truck-tags')).body.items).toEqual(['cold', 'north']);
  expect((await api.get('/v1/trucks/new')).body).toEqual({ id: 'new', name: 'Not on the road yet' });
  expect((await api.patch('/v1/trucks/a%2Fb', { name: null })).body).toEqual({
    id: 'a/b',
    tags: ['north'],
    last: expect.objectContaining({ lat: 1 }),
  });

  const other = await instance.tenant();
  expect((await other.api.get('/v1/trucks/7')).status).toBe(404);
  expect((await other.api.get('/v1/truck-tags')).body.items).toEqual([]);
});

test('a search finds words in ids and names together, and takes any text as text', async () => {
  const trucks = ['Ärger-1', 'VAN-1', 'van-2', 'van-3', 'x.*', 'xyz', '\u{1F69A}-1', '\uFF21-1'];
  const { api, id: tenant, ids } = await fleetOf(trucks.map((truck) => ({ truck, lat: 1, lon: 2 })));
  await api.put('/v1/trucks', [
    { id: 'van-2', name: 'Грузовой Ёж' },
    { id: 'xyz', name: 'Van 1' },
    { id: 'van-0', name: 'Not on the road yet' },
  ]);
  await suffixesAdded(instance, tenant);
  const found = (search) => ids(new URLSearchParams({ search }));
  expect(await found('van')).toEqual(['VAN-1', 'van-2', 'van-3', 'xyz']);
  expect(await found(' 1  Van ')).toEqual(['VAN-1', 'xyz']);
  expect(await found('еж van')).toEqual(['van-2']);
  expect(await found('arg')).toEqual(['Ärger-1']);
  expect(await found('-1')).toEqual(['VAN-1', 'Ärger-1', '\uFF21-1', '\u{1F69A}-1']);
  expect(await found('.*')).toEqual(['x.*']);
  for (const search of [tenant, '\0', '\\E(', '\uFDFA'.repeat(200)]) expect(await found(search)).toEqual([]);
  await api.patch('/v1/trucks/xyz', { name: null });
  expect(await found('van 1')).toEqual(['VAN-1']);
});

test('a truck is found by a name that an earlier release gave it during an upgrade', async () => {
  const { api, id: tenant, ids } = await fleetOf([{ truck: 'a', lat: 1, lon: 2 }]);
  await api.patch('/v1/trucks/a', { name: 'Volvo' });
  await suffixesAdded(instance, tenant);
  await withMongodb(instance.connection.mongodbUri, async (db) => {
    await labelsOf(db).updateOne({ _id: `${tenant}/a` }, { $set: { name: 'Scania', search: 'a scania' } });
    await dropStaleSuffixes(db);
  });
  await suffixesAdded(instance, tenant);
  expect(await ids('search=scania')).toEqual(['a']);
});

test('a search gives the same trucks with and without their suffixes, and after a change of names', async () => {
  const textOf = (letters, minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom(...letters), minLength, maxLength, size: 'max' });
  const sample = (arbitrary, numRuns, seed) => fc.sample(arbitrary, { seed, numRuns });
  const trucks = [...new Set(sample(textOf('abCé1-', 3, 20), 300, 1))];
  const { api, id: tenant } = await fleetOf(trucks.map((truck) => ({ truck, lat: 1, lon: 2 })));
  const plain = (text) => text.toLowerCase().replaceAll('é', 'e');

  async function check(seed) {
    const all = await api.all('/v1/trucks');
    const textOfTruck = ({ id, name = '' }) => plain(`${id} ${name}`);
    const cut = fc.tuple(
      fc.constantFrom(...all.map(textOfTruck)),
      fc.nat(8),
      fc.integer({ min: 1, max: 30 }),
    );
    for (const [text, start, length] of sample(cut, 15, seed)) {
      const search = text.slice(start, start + length);
      const tag = length % 3 === 0 ? 'some' : undefined;
      const expected = all
        .filter((truck) => search.split(' ').every((word) => textOfTruck(truck).includes(word)))
        .filter(({ tags }) => !tag || tags);
      for (const limit of [1, 20]) {
        const query = new URLSearchParams({ search, limit, ...(tag && { tag }) });
        const { items, next } = (await api.get(`/v1/trucks?${query}`)).body;
        const second = next ? (await api.get(`/v1/trucks?${query}&cursor=${next}`)).body.items : [];
        expect([...items, ...second], String(query)).toEqual(expected.slice(0, 2 * limit));
      }
    }
  }
  for (const seed of [2, 3]) {
    const names = sample(textOf('abxY2 ', 1, 20), 200, seed);
    const labels = names.map((name, at) => ({
      id: trucks[at],
      name: `${name}z`,
      tags: at % 2 ? ['some'] : [],
    }));
    expect((await api.put('/v1/trucks', labels)).body.rejected).toEqual([]);
    await check(seed);
    await suffixesAdded(instance, tenant);
    await check(seed + 10);
  }
});

test('trucks are found in a box and near a point, also across the antimeridian', async () => {
  const places = { a: [0, 179.9], b: [0, -179.99], c: [0, 179.9], d: [0, 170], e: [40, 180], f: [1, 0] };
  const { api, ids } = await fleetOf(
    Object.entries(places).map(([truck, [lat, lon]]) => ({ truck, lat, lon })),
  );
  for (const box of ['179,-1,-179,1', '179,-1,181,1', '-181,-1,-179,1']) {
    expect(await ids(`box=${box}`)).toEqual(['a', 'b', 'c']);
  }
  expect(await ids('box=-179,-1,179,1')).toEqual(['d', 'f']);
  expect(await ids('box=-180,-90,180,90')).toEqual(Object.keys(places));
  expect(await ids('near=0,180')).toEqual(['b', 'a', 'c', 'd', 'e', 'f']);
  expect(await ids('near=0,180&radius=12000')).toEqual(['b', 'a', 'c']);
  // A degree of the equator is 111.2 km.
  expect((await api.get('/v1/trucks?near=0,179.99')).body.items[0]).toMatchObject({
    id: 'b',
    distance: 2224,
  });

  for (const query of ['box=1,2,3', 'box=0,5,1,4', 'near=95,0', 'near=,', 'radius=5', 'near=0,0&cursor=eA']) {
    expect((await api.get(`/v1/trucks?${query}`)).status, query).toBe(400);
  }
});

test("the fleet at a past time is each window's last point until then", async () => {
  const slots = fc.uniqueArray(fc.integer({ min: 0, max: 2000 }), { minLength: 1, maxLength: 12 });
  const tracks = fc
    .sample(slots, { seed: 7, numRuns: 40 })
    .map((each) => each.sort((one, other) => one - other));
  const timeOf = (slot) => START + slot * SLOT_MS + 1000;
  const { api } = await fleetOf(
    tracks.flatMap((track, truck) => track.map((slot) => ({ truck, at: iso(timeOf(slot)), lat: 1, lon: 2 }))),
  );
  const times = [
    0,
    ...[...tracks[0], 300, 560, 1000, 1999, 5000].flatMap((slot) => [timeOf(slot), timeOf(slot) - 1]),
  ];
  for (const at of times) {
    const expected = tracks.flatMap((track, truck) => {
      const slot = track.findLast((each) => each > track.at(-1) - 1440 && timeOf(each) <= at);
      return slot === undefined ? [] : [[truck, iso(timeOf(slot))]];
    });
    const found = (await api.all(`/v1/trucks?at=${iso(at)}`)).map(({ id, last }) => [id, last.at]);
    expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
  }
});

test('one answer holds a large fleet', async () => {
  const { api } = await fleetOf(
    Array.from({ length: 2000 }, (_none, truck) => ({ truck, lat: 1, lon: truck / 100 })),
  );
  const { items, next } = (await api.get('/v1/trucks?limit=10000')).body;
  expect([new Set(items.map(({ id }) => id)).size, next]).toEqual([2000, null]);
  expect(items.filter(({ id, last }) => last.lon !== id / 100)).toEqual([]);
});

test('live positions reach the readers of every API process, in order and for their tenant only', async () => {
  const port = await freePort();
  const second = await instance.run(['api', '--port', String(port)]);
  onTestFinished(() => second.stop());
  const fix = (truck, lat) => ({ truck, lat, lon: 2, at: iso(START + lat * 1000) });
  const [{ api, key }, other] = [await fleetOf([fix('a', 10)]), await instance.tenant()];
  const reader = (await api.post('/v1/keys', { scope: 'read' })).body;
  const streams = [
    await openLive(instance.url, key),
    await openLive(`http://127.0.0.1:${port}`, reader.key),
    await openLive(instance.url, key, '?truck=b'),
  ];
  onTestFinished(() => streams.forEach(({ close }) => close()));

  await other.api.post('/v1/locations', fix('a', 50));
  await api.post('/v1/locations', fix('a', 5));
  await api.post('/v1/locations', [fix('a', 11), fix('a', 13), fix('a', 12), fix('b', 1)]);
  await expect.poll(() => streams.map(({ seen }) => seen('a'))).toEqual([[10, 13], [10, 13], []]);
  await expect.poll(() => streams.map(({ seen }) => seen('b'))).toEqual([[1], [1], [1]]);
  expect(streams[0].response.headers.get('content-type')).toBe('text/event-stream');
  expect(streams[0].events[0]).toMatchObject({ name: 'trucks', items: [{ id: 'a' }] });

  await api.delete(`/v1/keys/${reader.id}`);
  await streams[1].ended;
});
