import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exportFormats } from '../../../../../services/fleet/export/formats.ts';
import { collect } from '../../base/files/scratch-file.js';
import { importText } from '../import/import-text.js';

const write = async (format, tracks) => (await collect(exportFormats[format].write(tracks))).join('');
const POINT = { at: Date.UTC(2024, 2, 15, 10), lat: 1e-7, lon: -97.7, speed: 0, heading: null, accuracy: 5 };

test('CSV has the documented columns, and keeps a formula as text', async () => {
  expect(await write('csv', [{ truck: '=A1', points: [{ ...POINT, lat: 30.5 }] }])).toBe(
    "truck,at,lat,lon,speed,heading,accuracy\n'=A1,2024-03-15T10:00:00.000Z,30.5,-97.7,0,,5\n",
  );
});

test('GeoJSON has a point feature for each position, longitude first', async () => {
  const { features } = JSON.parse(await write('geojson', [{ truck: '007', points: [POINT] }]));
  expect(features).toEqual([
    {
      type: 'Feature',
      geometry: { type: 'Point', coordinates: [-97.7, 1e-7] },
      properties: { truck: '007', at: '2024-03-15T10:00:00.000Z', speed: 0, heading: null, accuracy: 5 },
    },
  ]);
});

test('GPX keeps markup in an id as text, and writes no exponent', async () => {
  const text = await write('gpx', [{ truck: '<b>&', points: [POINT] }]);
  expect(text).toContain('<name>&#60;b&#62;&#38;</name>');
  expect(text).toContain('<trkpt lat="0.0000001" lon="-97.7">');
});

describe.each(Object.keys(exportFormats))('%s imports back', (format) => {
  const degrees = (limit) => fc.integer({ min: -limit * 1e7, max: limit * 1e7 }).map((n) => (n || 1) / 1e7);
  const optional = fc.option(fc.nat(36_000).map((n) => n / 100));
  const point = fc.record({
    at: fc.integer({ min: 0, max: POINT.at }),
    lat: degrees(90),
    lon: degrees(180),
    speed: optional,
    heading: optional,
    accuracy: optional,
  });
  const awkward = fc.constantFrom(...`'"=-+@,;|<>&% \t\r\n\0\u0001\uFFFF07`, 'lat', ']]>', '10:00');
  const truck = fc.oneof(
    fc.string({ unit: awkward, minLength: 1, maxLength: 8 }),
    fc.string({ unit: 'binary', minLength: 1, maxLength: 128, size: 'max' }),
  );
  const track = fc.record({ truck, points: fc.array(point, { maxLength: 3 }) });

  test('as the same trucks and points', async () => {
    const fleets = fc.sample(fc.array(track, { maxLength: 3 }), { seed: 1, numRuns: 100 });
    for (const tracks of [[], ...fleets, fc.sample(track, { seed: 2, numRuns: 1500 })]) {
      const { points, rejected } = await importText(await write(format, tracks), {}, `fleet.${format}`);
      expect(rejected).toEqual([]);
      expect(points).toMatchObject(
        tracks.flatMap(({ truck, points }) => points.map((p) => ({ truck, ...p }))),
      );
    }
  });
});
