import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fences } from '../../../../../services/fleet/geofences/fences.ts';
import { geofenceFields } from '../../../../../services/fleet/geofences/shapes.ts';
import { modelInside, polygonOf } from '../../../../support/movement-model.js';

const SEEDED = { seed: 7, numRuns: 300 };
const fencesOf = (...geofences) =>
  new Fences(geofences.map((each) => ({ ...geofenceFields.parse(each), id: each.name })));
const between = (min, max) =>
  fc.noBias(fc.integer({ min: min * 1e6, max: max * 1e6 })).map((each) => each / 1e6);
const wrapped = (lon) => ((lon + 540) % 360) - 180;
const square = (west, south, side) => [
  [west, south],
  [west + side, south],
  [west + side, south + side],
  [west, south + side],
];

test('circles equal the model, also at the antimeridian and the poles', () => {
  const lats = fc.oneof(between(-85, 85), between(84, 90));
  const lons = fc.oneof(between(-180, 180), between(178, 180));
  fc.assert(
    fc.property(lats, lons, between(-4, 4), between(-20, 20), (lat, lon, north, east) => {
      const geofence = { name: 'a', circle: { lat, lon, radius: 400_000 } };
      const place = { lat: Math.min(90, lat + north), lon: wrapped(lon + east) };
      expect(fencesOf(geofence).around(place).length > 0).toBe(modelInside(geofence, place));
    }),
    SEEDED,
  );
});

test('star-shaped polygons across the antimeridian equal the model', () => {
  const reaches = fc.array(between(0.2, 2), { minLength: 4, maxLength: 20 });
  fc.assert(
    fc.property(reaches, between(178, 182), between(-2, 2), (lengths, lon, lat) => {
      const ring = lengths.map((length, index) => {
        const angle = (2 * Math.PI * index) / lengths.length;
        return [180 + length * Math.cos(angle), length * Math.sin(angle)];
      });
      const fences = fencesOf(
        polygonOf(
          'a',
          ring.map(([east, north]) => [wrapped(east), north]),
        ),
      );
      expect(fences.around({ lat, lon: wrapped(lon) }).length > 0).toBe(
        modelInside(polygonOf('a', ring), { lat, lon }),
      );
    }),
    SEEDED,
  );
});

test('holes are outside, parts count as one, and the smallest geofence comes first', () => {
  const coordinates = [square(179, 0, 1), square(-180, 0, 1)].map(
    (ring) => polygonOf('', ring).polygon.coordinates,
  );
  const fences = fencesOf(
    polygonOf('town', square(0, 0, 9), square(6, 6, 1)),
    polygonOf('yard', square(1, 1, 1)),
    {
      name: 'islands',
      polygon: { type: 'MultiPolygon', coordinates },
    },
  );
  const places = [
    [1.5, 1.5],
    [6.5, 6.5],
    [179.5, 0.5],
    [180, 0.5],
    [-179.5, 0.5],
  ];
  expect(places.map(([lon, lat]) => fences.around({ lat, lon }).join())).toEqual([
    'yard,town',
    '',
    'islands',
    'islands',
    'islands',
  ]);
});

const round = Array.from({ length: 5001 }, (_none, step) => [Math.cos(step / 800), Math.sin(step / 800)]);

test.each([
  ['is not closed', { name: 'a', polygon: { type: 'Polygon', coordinates: [square(0, 0, 1)] } }],
  [
    'at least four positions',
    polygonOf('a', [
      [0, 0],
      [1, 1],
    ]),
  ],
  [
    'fewer than three different corners',
    polygonOf('a', [
      [0, 0],
      [1, 1],
      [1, 1],
    ]),
  ],
  [
    'has no area',
    polygonOf('a', [
      [0, 0],
      [1, 1],
      [2, 2],
    ]),
  ],
  [
    'crosses or touches itself',
    polygonOf('a', [
      [0, 0],
      [1, 1],
      [1, 0],
      [0, 1],
    ]),
  ],
  ['crosses hole 1', polygonOf('a', square(0, 0, 2), square(1, 1, 2))],
  ['hole 1 lies outside', polygonOf('a', square(0, 0, 1), square(5, 5, 1))],
  ['longitude first', polygonOf('a', square(30, -97, 1))],
  [
    'round a pole',
    polygonOf('a', [
      [0, 80],
      [120, 80],
      [-120, 80],
    ]),
  ],
  ['more than 5000 positions', polygonOf('a', round)],
  ['needs an outer ring', polygonOf('a')],
  ['give its geometry', { name: 'a', polygon: { type: 'Feature' } }],
  ['either a circle or a polygon', { name: 'a' }],
])('refused: %s', (reason, geofence) => {
  expect(geofenceFields.safeParse(geofence).error.issues[0].message).toContain(reason);
});
