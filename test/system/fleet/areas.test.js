import { beforeAll, expect, inject, test } from 'vitest';
import { trackersOf } from '../../../services/fleet/movement/documents.ts';
import { isInBox, metresBetween } from '../../../services/fleet/trucks/area.ts';
import { seeded } from '../../bench/measure.js';
import { times } from '../../support/grown-tenant.js';
import { attach } from '../../support/instance.js';
import { withMongodb } from '../../support/local-stores.js';

const instance = attach(inject('dataDir'));
const random = seeded(11);
// Latitude, longitude and spread: a depot, a country, the antimeridian and a pole.
const CROWDS = [
  [52, 5, 0.0001],
  [52, 5, 1],
  [-17, 180, 0.5],
  [89.8, 0, 180],
];
let api;
let fleet;

function placeIn([lat, lon, spread]) {
  const off = (most) => most * (2 * random() - 1);
  const degrees = (value) => Number(value.toFixed(7));
  return {
    lat: degrees(lat + off(Math.min(spread, 90 - lat))),
    lon: degrees(((lon + off(spread) + 540) % 360) - 180),
  };
}

beforeAll(async () => {
  const tenant = await instance.tenant();
  ({ api } = tenant);
  const ago = (minutes) => new Date(Date.now() - minutes * 60_000);
  const fixesAt = (at, shift) =>
    times(800, (number) => ({ truck: `t${number}`, at, ...placeIn(CROWDS[(number + shift) % 4]) }));
  fleet = fixesAt(ago(1), 0).sort((one, other) => (one.truck < other.truck ? -1 : 1));
  // Each truck was elsewhere before, and the last report to arrive is a late one.
  for (const fixes of [fixesAt(ago(30), 1), fleet, fixesAt(ago(10), 2)]) {
    await api.post('/v1/locations', fixes);
    await instance.settled();
  }
  await api.put(
    '/v1/trucks',
    fleet.filter(isCold).map(({ truck }) => ({ id: truck, tags: ['cold'] })),
  );
  // As an earlier release stored them.
  await withMongodb(instance.connection.mongodbUri, (db) =>
    trackersOf(db).updateMany({ tenant: tenant.id, truck: /77$/ }, { $unset: { row: 1, column: 1 } }),
  );
});

const isCold = ({ truck }) => truck.slice(1) % 3 === 0;

async function idsFor(query, cursor = '') {
  const { items, next } = (await api.get(`/v1/trucks?limit=90&${query}&cursor=${cursor}`)).body;
  return [...items.map(({ id }) => id), ...(next ? await idsFor(query, next) : [])];
}

test.each([
  '4.9,51.9,4.99999,52.1',
  '5.2,52.2,5.9,53',
  '179.9,-17.2,-179.9,-17',
  '179.9,-17.2,180.1,-17',
  '-179.99,-18,-180,-17.4',
  '-180,89.98,180,90',
  '10,10,11,11',
])('a large fleet gives all its trucks in the box %s', async (box) => {
  const inside = fleet.filter((fix) => isInBox(fix, box.split(',').map(Number)));
  expect(await idsFor(`box=${box}`)).toEqual(inside.map(({ truck }) => truck));
  expect(await idsFor(`box=${box}&tag=cold`)).toEqual(inside.filter(isCold).map(({ truck }) => truck));
});

test.each([
  [52, 5, 30_000],
  [52.5, 5.5, 9000],
  [-17, -179.999, 20_000],
  [89.95, 120, 25_000],
  [-52, -175, 30_000_000],
])('a large fleet gives its trucks in the order of their distance from %s,%s', async (lat, lon, radius) => {
  const nearest = fleet
    .map((fix) => ({ ...fix, distance: Math.round(metresBetween({ lat, lon }, fix)) }))
    .filter(({ distance }) => distance <= radius)
    .sort((one, other) => one.distance - other.distance);
  const query = `near=${lat},${lon}&radius=${radius}`;
  expect(await idsFor(query)).toEqual(nearest.map(({ truck }) => truck));
  expect(await idsFor(`${query}&tag=cold`)).toEqual(nearest.filter(isCold).map(({ truck }) => truck));
});
