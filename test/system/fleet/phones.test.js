import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Registry } from 'prom-client';
import { expect, inject, onTestFinished, test } from 'vitest';
import { ErasureWatch } from '../../../dist/services/base/erasure-watch.js';
import { openMongo } from '../../../dist/services/base/mongo.js';
import { Secrets } from '../../../dist/services/base/secrets.js';
import { RefusalCounts } from '../../../dist/services/fleet/phones/refusals.js';
import { apiOf, attach } from '../../support/instance.js';
import { APPS, overlandFeature, phoneOf } from '../../support/phone-apps.js';

const instance = attach(inject('dataDir'));
const truck = 'vän 7/a&b';
const path = `/v1/trucks/${encodeURIComponent(truck)}`;
const at = Date.parse('2025-06-01T10:20:30Z');
const fix = { at, lat: -33.8567844, lon: 151.2152967, speed: 25, heading: 271, accuracy: 8 };
const ANSWERS = { OwnTracks: [], Overland: { result: 'ok' } };

async function newPhone() {
  const tenant = await instance.tenant();
  const setup = (await tenant.api.post(`${path}/phone`)).body;
  return {
    ...tenant,
    setup,
    phone: phoneOf(setup),
    async points() {
      await instance.settled();
      return (await tenant.api.get(`${path}/history`)).body.points;
    },
    async refusals() {
      const counts = {};
      for (const { reason, count } of await tenant.api.all('/v1/phones/refusals')) {
        counts[reason] = (counts[reason] ?? 0) + count;
      }
      return counts;
    },
  };
}

const answerOf = async (request) =>
  request.then(async (response) => [response.status, await response.json()]);

test.each(APPS)('%s gives the right position, time and speed, and goes on after a bad fix', async (app) => {
  const { phone, points, api } = await newPhone();
  for (const sent of [{ ...fix, lat: 95 }, { ...fix, lat: -96.5 }, fix]) {
    expect(await answerOf(phone[app](sent))).toEqual([200, ANSWERS[app] ?? {}]);
  }
  expect(await points()).toEqual([{ ...fix, at: '2025-06-01T10:20:30.000Z' }]);
  await expect
    .poll(() => api.all(`/v1/phones/refusals?truck=${encodeURIComponent(truck)}`))
    .toMatchObject([{ truck, reason: 'latitude -96.5 is outside ±90', count: 2 }]);
});

test('what is no position is answered, counted and not stored', async () => {
  const { phone, points, refusals } = await newPhone();
  const requests = [
    phone['Traccar Client 10']({ at }),
    phone.toTraccar('{"location":'),
    phone.toOwnTracks(''),
    phone.toOwnTracks({ _type: 'waypoint', lat: 1, lon: 2, tst: at / 1000 }),
    phone.toOwnTracks({ _type: 'new-1' }),
    phone.toOwnTracks({ _type: { new: 2 } }),
    phone.toOwnTracks({ _type: 'location', lat: '', lon: 2 }),
    phone.toOwnTracks({ _type: 'location', lat: 1, lon: 2, tst: 'soon' }),
    phone.toOverland({ locations: [null, overlandFeature(fix, { action: 'visit' })] }),
    phone.OsmAnd({ ...fix, lat: 0, lon: 0 }),
  ];
  expect((await Promise.all(requests)).map(({ status }) => status)).toEqual(requests.map(() => 200));
  await expect.poll(refusals).toEqual({
    'a heartbeat or alarm without a position': 1,
    'the body is not a JSON object': 1,
    'an empty message': 1,
    'a waypoint message, not a position': 1,
    'a message of an unknown type': 2,
    'latitude is missing or not a number': 2,
    'the time is neither a Unix time nor ISO 8601 with its zone': 1,
    'a visit, trip or app event, not a position': 1,
    'the position is 0,0, which devices send when they have no fix': 1,
  });
  expect(await points()).toBeUndefined();
  expect(await (await newPhone()).refusals()).toEqual({});
});

test('a backlog is stored around its bad fix, without the values that a phone does not know', async () => {
  const { phone, points } = await newPhone();
  const locations = Array.from({ length: 1200 }, (_none, slot) =>
    overlandFeature({
      ...fix,
      at: at + slot * 300_000,
      lat: slot === 5 ? 91 : 1,
      speed: -1,
      heading: -1,
      accuracy: 0,
    }),
  );
  expect(await answerOf(phone.toOverland({ locations }))).toEqual([200, ANSWERS.Overland]);
  const stored = await points();
  expect(stored).toHaveLength(1199);
  expect(stored[0]).toEqual({ at: new Date(at).toISOString(), lat: 1, lon: fix.lon });
});

test("a phone needs a truck's key, and stops when it is revoked", async () => {
  const { api, key, setup, phone } = await newPhone();
  const anyone = apiOf(instance.url);
  expect((await anyone.post(`/v1/phones/traccar/${key}?lat=1&lon=2`)).status).toBe(403);
  expect((await anyone.post('/v1/phones/owntracks', {})).status).toBe(401);
  expect((await apiOf(instance.url, setup.key).post(`${path}/phone`)).status).toBe(403);
  await api.delete(`/v1/keys/${setup.id}`);
  for (const app of APPS) expect((await phone[app](fix)).status, app).toBe(401);
});

test('counts that waited in a process while their truck was erased are not stored', async () => {
  const { id, api } = await instance.tenant();
  const { mongo, db } = openMongo(instance.connection.mongodbUri);
  const { secret } = JSON.parse(await readFile(join(instance.dataDir, 'instance.json'), 'utf8'));
  const erasures = new ErasureWatch(db, new Secrets(secret));
  onTestFinished(() => erasures.close().then(() => mongo.close()));
  const counts = new RefusalCounts({ db, erasures, metrics: new Registry() });
  for (const each of ['erased', 'kept']) counts.add(id, each, 'osmand', ['no position']);

  const { body } = await api.delete('/v1/trucks/erased');
  await expect.poll(async () => (await api.get(`/v1/erasures/${body.id}`)).body.state).toBe('done');
  await erasures.start();
  await counts.close();
  expect(await api.all('/v1/phones/refusals')).toMatchObject([{ truck: 'kept' }]);
});
