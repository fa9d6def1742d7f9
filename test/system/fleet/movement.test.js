import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { MongoClient } from 'mongodb';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { trackersOf } from '../../../dist/services/fleet/movement/documents.js';
import { eraseMovement } from '../../../dist/services/fleet/movement/erase.js';
import { fleetTenant } from '../../support/fleet.js';
import { attach } from '../../support/instance.js';
import { withMongodb } from '../../support/local-stores.js';
import {
  circleAt,
  MINUTE,
  modelDays,
  modelTrips,
  modelVisits,
  northward,
  polygonOf,
} from '../../support/movement-model.js';
import { ROOT } from '../../support/processes.js';
import { range } from '../../support/stages.js';

const instance = attach(inject('dataDir'));
const GPS = join(ROOT, '../shared/data/gps');
const EVER = 'from=2000-01-01T00:00:00Z';
const iso = (at) => (at === null ? null : new Date(at).toISOString());
const standing = (km, count) => Array(count).fill(km);

function trucksIn(names, zone = '') {
  const trucks = new Map();
  for (const row of names.flatMap((name) => parse(readFileSync(join(GPS, name)), { columns: true }))) {
    const fix = {
      at: Date.parse(row.timestamp + zone),
      lat: Number(row.latitude),
      lon: Number(row.longitude),
    };
    if (!trucks.has(row.vehicle_id)) trucks.set(row.vehicle_id, []);
    if (fix.lat !== 0) trucks.get(row.vehicle_id).push(fix);
  }
  return [...trucks].filter(([, fixes]) => fixes.length > 0);
}

async function expectModel(tenant, trucks, geofences) {
  let visits = 0;
  for (const [truck, fixes] of trucks) {
    const [trips, days, seen] = await Promise.all(
      [`trips?${EVER}`, 'days?from=2000-01-01', `visits?${EVER}`].map((what) => tenant.read(truck, what)),
    );
    const metres = (expected) => expect.closeTo(expected, -0.1);
    expect(trips, truck).toMatchObject(
      modelTrips(fixes).map((trip) => ({
        start: iso(trip.start),
        end: iso(trip.end),
        distance: metres(trip.metres),
      })),
    );
    expect(days, truck).toEqual(
      Object.entries(modelDays(fixes, tenant.timezone))
        .sort()
        .map(([date, total]) => ({ date, distance: metres(total) })),
    );
    expect(
      seen.map(({ geofenceName, start, end }) => [geofenceName, start, end].join()).sort(),
      truck,
    ).toEqual(
      modelVisits(fixes, geofences)
        .map(({ name, start, end }) => [name, iso(start), iso(end)].join())
        .sort(),
    );
    visits += seen.length;
  }
  return visits;
}

describe.skipIf(!existsSync(GPS))('real files', () => {
  test('the CapMetro days equal the model, imported out of order and twice, and raise no event', async () => {
    const names = [26, 24, 27, 25].map((day) => `capmetro-2016-11-${day}.csv`);
    const geofences = [
      { name: 'Capitol', circle: { lat: 30.2747, lon: -97.7404, radius: 900 } },
      polygonOf(
        'Centre',
        [
          [-97.78011, 30.24013],
          [-97.70017, 30.23019],
          [-97.73013, 30.28011],
          [-97.70019, 30.33017],
          [-97.77013, 30.31011],
        ],
        [
          [-97.75011, 30.26013],
          [-97.73517, 30.26219],
          [-97.74213, 30.28517],
        ],
      ),
    ];
    const tenant = await fleetTenant(instance, { timezone: 'America/Chicago' });
    for (const geofence of geofences) await tenant.fence(geofence);
    for (const name of [...names, ...names.toSorted()])
      await instance.json('import', join(GPS, name), '--tenant', tenant.id);
    await instance.settled();
    expect(await expectModel(tenant, trucksIn(names), geofences)).toBeGreaterThan(5000);
    expect(await tenant.events()).toEqual([]);
  }, 400_000);

  test('the Liverpool buses, sent live, equal the model, and so do their geofence events', async () => {
    const geofences = [
      { name: 'Queen Square', circle: { lat: 53.4078, lon: -2.9826, radius: 400 } },
      polygonOf('Anfield', [
        [-2.97011, 53.41813],
        [-2.93017, 53.42019],
        [-2.94513, 53.44011],
      ]),
    ];
    const tenant = await fleetTenant(instance, { timezone: 'Europe/London' });
    for (const geofence of geofences) await tenant.fence(geofence);
    const recorded = trucksIn(['liverpool-bus.csv'], 'Z');
    const shift = Date.now() - Math.max(...recorded.flatMap(([, fixes]) => fixes.map(({ at }) => at)));
    const trucks = recorded.map(([truck, fixes]) => [
      truck,
      fixes.map((fix) => ({ ...fix, at: fix.at + shift })),
    ]);
    for (const [truck, fixes] of trucks) await tenant.send(truck, fixes);
    await instance.settled();

    expect(await expectModel(tenant, trucks, geofences)).toBeGreaterThan(10);
    const crossings = (await tenant.events()).filter(({ type }) => type.startsWith('geofence'));
    expect(
      crossings.map(({ truck, type, geofenceName, at }) => [truck, type, geofenceName, at].join()).sort(),
    ).toEqual(
      trucks
        .flatMap(([truck, fixes]) =>
          modelVisits(fixes, geofences).flatMap(({ name, start, end, first }) => [
            first ? [] : [truck, 'geofence-enter', name, iso(start)].join(),
            end === null ? [] : [truck, 'geofence-leave', name, iso(end)].join(),
          ]),
        )
        .flat()
        .sort(),
    );
  });
});

test('trips, stops, visits and the report, with a jump left out and a geofence that is drawn later', async () => {
  const tenant = await fleetTenant(instance, { timezone: 'Europe/Amsterdam' });
  const start = Date.parse('2026-06-01T08:00:00Z');
  const at = (minutes) => iso(start + minutes * MINUTE);
  await tenant.drive(
    '=a',
    northward(start, [...standing(0, 5), 1, 2, 3, 4, 900, 6, ...standing(7, 10), 8, 9]),
  );
  const depot = await tenant.fence(circleAt('@Depot', 7));

  expect(await tenant.read('=a', 'trips')).toMatchObject([
    { start: at(4), end: at(11), seconds: 420, distance: 7000, to: { geofence: depot.id } },
    { start: at(20), end: null, seconds: 120, distance: 2000 },
  ]);
  expect(await tenant.read('=a', 'stops')).toMatchObject([
    { start: at(0), end: at(4), geofenceName: null },
    { start: at(11), end: at(20), geofenceName: '@Depot' },
  ]);
  expect(await tenant.read('=a', 'visits')).toEqual([
    { start: at(11), end: at(21), seconds: 600, geofence: depot.id, geofenceName: '@Depot' },
  ]);
  expect(await tenant.read('=a', `trips?from=${at(6)}&to=${at(7)}`)).toMatchObject([{ distance: 7000 }]);
  expect(parse((await tenant.api.get('/v1/reports/trips')).body, { columns: true })).toMatchObject([
    { truck: "'=a", start: '2026-06-01T10:04:00+02:00', minutes: '7', km: '7', to_geofence: "'@Depot" },
    { end: '', km: '2' },
  ]);
  const { points } = (await tenant.api.get('/v1/trucks/=a/history')).body;
  expect(points.filter(({ jump }) => jump)).toMatchObject([{ at: at(9) }]);
  expect((await tenant.api.get('/v1/trucks/other/trips')).status).toBe(404);
});

test('a 25-hour day has 25 hours of driving, and pages and ranges cut nothing short', async () => {
  const tenant = await fleetTenant(instance, { timezone: 'Europe/Amsterdam' });
  // Every hour: 5 km out, a stop, and back.
  const hour = [0, 0, 0, 1, 2, 3, 4, 5, 5, 5, 2, 0];
  const fixes = northward(
    Date.parse('2026-10-24T00:00:00+02:00'),
    range(73).flatMap(() => hour),
    5 * MINUTE,
  );
  for (const part of [2, 0, 1, 0])
    await tenant.drive(
      'a',
      fixes.filter((_fix, index) => index % 3 === part),
    );

  const days = [24, 25, 24].map((hours, day) => ({ date: `2026-10-${24 + day}`, distance: hours * 10_000 }));
  expect(await tenant.read('a', 'days')).toEqual(days);
  expect(await tenant.read('a', 'days?from=2026-10-25&to=2026-10-25')).toEqual([days[1]]);
  for (const [what, limit, count] of [
    ['days', 1, 3],
    ['trips', 50, 146],
    ['stops', 50, 146],
  ]) {
    const items = [];
    for (let cursor = ''; cursor !== null;) {
      const { body } = await tenant.api.get(`/v1/trucks/a/${what}?limit=${limit}&cursor=${cursor}`);
      items.push(...body.items);
      cursor = body.next;
    }
    expect(items).toHaveLength(count);
    expect(items).toEqual(await tenant.read('a', what));
  }
});

test('geofences are replaced and deleted by their own tenant only, and a bad one is refused with the reason', async () => {
  const [tenant, other] = [await fleetTenant(instance), await fleetTenant(instance)];
  const path = `/v1/geofences/${(await tenant.fence(circleAt('Depot', 0))).id}`;
  for (const method of ['get', 'delete']) expect((await other.api[method](path)).status).toBe(404);
  expect((await other.api.put(path, circleAt('Mine', 0))).status).toBe(404);

  expect(
    await tenant.api.put(
      path,
      polygonOf('Bow', [
        [0, 0],
        [1, 1],
        [1, 0],
        [0, 1],
      ]),
    ),
  ).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('polygon: the outer ring crosses or touches itself') },
  });
  const yard = polygonOf('Yard', [
    [0, 0],
    [1, 0],
    [1, 1],
  ]);
  await tenant.api.put(path, yard);
  expect(await tenant.api.all('/v1/geofences')).toEqual([
    { ...yard, id: expect.any(String), createdAt: expect.any(String) },
  ]);
  expect((await tenant.api.delete(path)).status).toBe(204);
  expect((await tenant.api.get(path)).status).toBe(404);
});

test("a tenant's polygons together have a limit, which a replacement does not count twice against", async () => {
  const { api, fence } = await fleetTenant(instance);
  const ring = [
    [5, 52],
    [6, 52],
    [6, 53],
    [5, 52],
  ];
  const triangle = { name: 'Triangle', polygon: { type: 'Polygon', coordinates: [ring] } };
  const mongo = new MongoClient(instance.connection.mongodbUri);
  onTestFinished(() => mongo.close());
  const large = { _id: (await fence(triangle)).id };
  await mongo
    .db()
    .collection('geofences')
    .updateOne(large, { $set: { size: 1_000_000 - ring.length } });

  const last = await fence(triangle);
  expect((await api.post('/v1/geofences', triangle)).body).toMatchObject({
    status: 409,
    detail: expect.stringContaining('1000000 positions'),
  });
  expect((await api.put(`/v1/geofences/${last.id}`, triangle)).status).toBe(200);
  await fence(circleAt('Depot', 3));
});

test('old fixes count when their batch is repeated after a crash between its two writes', async () => {
  const tenant = await fleetTenant(instance);
  const old = northward(Date.parse('2026-03-01T08:00:00Z'), [...range(100), ...standing(99, 10)]);
  const onTrackers = (work) => withMongodb(instance.connection.mongodbUri, (db) => work(trackersOf(db)));
  await tenant.drive('a', northward(Date.parse('2026-06-01T08:00:00Z'), standing(99, 2)));
  const before = await onTrackers((trackers) => trackers.findOne({ tenant: tenant.id }));
  await tenant.drive('a', old);
  await onTrackers((trackers) => trackers.replaceOne({ _id: before._id }, before));

  await tenant.drive('a', old);
  expect(await tenant.read('a', `trips?${EVER}&to=2026-04-01T00:00:00Z`)).toMatchObject([
    { distance: 99_000 },
  ]);
});

test('repeats are not stored again, and erasure takes one truck or the whole tenant', async () => {
  const mongo = new MongoClient(instance.connection.mongodbUri);
  onTestFinished(() => mongo.close());
  const db = mongo.db();
  const tenant = await fleetTenant(instance);
  await tenant.fence(circleAt('Depot', 5));
  await tenant.rule({ type: 'geofence', to: { all: true }, channels: ['sms'] });
  const fixes = northward(Date.now() - 100 * MINUTE, range(100));
  for (const truck of ['a', 'a1']) await tenant.drive(truck, fixes);
  const names = [
    'trackers',
    'fixes',
    'fleetEvents',
    'alertSmsDays',
    'geofences',
    'alertRules',
    'fleetEditions',
  ];
  const own = { $or: [{ tenant: tenant.id }, { _id: { $regex: `^${tenant.id}` } }] };
  const counts = () => Promise.all(names.map((name) => db.collection(name).countDocuments(own)));
  const before = await counts();
  expect(before).not.toContain(0);
  await tenant.drive('a', fixes.slice(10));
  expect(await counts()).toEqual(before);

  await eraseMovement(db, tenant.id, 'a');
  expect(await counts()).toEqual(before.map((count, index) => (index < 3 ? count / 2 : count)));
  expect(await tenant.read('a1', 'trips')).toMatchObject([{ distance: 99_000 }]);
  await eraseMovement(db, tenant.id);
  expect(await counts()).toEqual(names.map(() => 0));
});
