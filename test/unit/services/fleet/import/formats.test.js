import { describe, expect, test } from 'vitest';
import { collect } from '../../base/files/scratch-file.js';
import { importText, open } from './import-text.js';

const AT = '2024-03-15T10:00:00Z';
const RECORD = { truck: '007', at: AT, lat: 30.5, lon: -97.25 };
const POINT = { ...RECORD, at: Date.parse(AT) };
const jsonl = (records) => records.map((record) => JSON.stringify(record)).join('\n');
const feature = (type, coordinates, properties) => ({
  type: 'Feature',
  geometry: { type, coordinates },
  properties,
});
const FEATURE = feature('Point', [-97.25, 30.5, 120], { truck: '007', time: AT, lat: 30 });
const collection = (features) =>
  `{"type":"FeatureCollection","features":[\n${features.map((f) => JSON.stringify(f)).join(',\n')}]}`;
const gpx = (body) => `<?xml version="1.0"?>\n<gpx version="1.0">\n${body}</gpx>`;
const track = (content) =>
  `<trk><name>Log</name><trkseg><trkpt lon="-97.25" lat="30.5">${content}</trkpt></trkseg></trk>\n`;

test.each([
  ['a.jsonl', jsonl([RECORD])],
  ['a.txt', jsonl([{ device: { id: '007' }, ts: POINT.at, position: { lat: '30.5', lng: '-97.25' } }])],
  ['a.json', JSON.stringify([RECORD], null, 2)],
  ['a.geojson', collection([FEATURE])],
  ['a.json', collection([FEATURE]).replaceAll('\n', '')],
  ['a.GEOJSON', JSON.stringify(FEATURE, null, 2)],
  ['a.ndjson', jsonl([FEATURE])],
  ['007.gpx', gpx(track(`<time>${AT}</time>`))],
  ['007.xml', gpx(track(`<time>${AT}</time>`))],
])('reads %s: %j', async (name, content) => {
  expect(await importText(content, {}, name)).toMatchObject({ points: [POINT], rejected: [] });
});

test('--format wins over the extension, and progress ends at the size', async () => {
  const file = await open(jsonl([RECORD]), { format: 'jsonl' }, 'a.csv');
  const chunks = await collect(file.chunks);
  expect(chunks.flatMap(({ positions }) => positions)).toHaveLength(1);
  expect(chunks.at(-1).bytesRead).toBe(file.bytes);
});

describe('JSON Lines', () => {
  const many = Array(3000).fill(RECORD);

  test('rejects broken lines and inexact ids one by one', async () => {
    const text = `{"truck":\n\n[1]\n${jsonl([
      { ...RECORD, truck: 2 ** 60 },
      { ...RECORD, truck: 7 },
    ])}`;
    const { points, rejected } = await importText(text, {}, 'a.jsonl');
    expect(rejected.map(({ line }) => line)).toEqual([1, 3, 4]);
    expect(points).toMatchObject([{ line: 5, truck: '7' }]);
  });

  test('sees a key that first appears late', async () => {
    const { points } = await importText(jsonl([...many, { ...RECORD, speed: 3 }]), {}, 'a.jsonl');
    expect(points.at(-1).speed).toBe(3);
    await expect(open(jsonl([...many, { ...RECORD, lng: 3 }]), {}, 'a.jsonl')).rejects.toThrow(
      /"lon".*"lng"/,
    );
  });
});

describe('GeoJSON', () => {
  const line = [
    [1, 2],
    [3, 4],
  ];
  const times = [AT, '2024-03-15T10:05:00Z'];

  test.each([
    feature('LineString', line, { truck: 'A', time: AT, coordTimes: times }),
    feature('MultiLineString', [[line[0]], [line[1]]], {
      truck: 'A',
      coordinateProperties: { times: [[times[0]], [times[1]]] },
    }),
  ])('gives each position of a $geometry.type its time', async (lineFeature) => {
    const { points } = await importText(collection([lineFeature]), {}, 'a.geojson');
    expect(points).toMatchObject([
      { lon: 1, lat: 2, at: POINT.at },
      { lon: 3, lat: 4, at: POINT.at + 300_000 },
    ]);
  });

  test('rejects features that are no positions, by their line', async () => {
    const features = [feature('Polygon', [line], {}), FEATURE, feature('LineString', line, {})];
    const { rejected } = await importText(collection(features), {}, 'a.geojson');
    expect(rejected.map(({ line }) => line)).toEqual([2, 4]);
  });

  test('names the line where a document is cut off', async () => {
    const cut = collection([FEATURE, FEATURE]).slice(0, -2);
    await expect(importText(cut, {}, 'a.geojson')).rejects.toThrow(/line 3: not valid JSON/);
  });
});

describe('GPX', () => {
  test('takes all tracks for one truck, skips waypoints and rejects points without a time', async () => {
    const body = `<wpt lat="1" lon="2"><time>${AT}</time></wpt>\n${track('')}${track(`<time>${AT}</time><speed>4</speed><course>90</course>`)}`;
    expect(await importText(gpx(body), { truck: '007' }, 'a.gpx')).toMatchObject({
      points: [{ ...POINT, line: 5, speed: 4, heading: 90 }],
      rejected: [{ line: 4, reason: 'the time is missing' }],
    });
  });

  test.each([
    [gpx(track('<time>2024-03-15T10:00:00</time>')), /line 3.*--timezone/],
    [gpx('<trk>'), /line 3: not valid XML/],
    ['<kml></kml>', /<kml> is not GPX/],
  ])('stops at %j', async (content, message) => {
    await expect(open(content, {}, 'a.gpx')).rejects.toThrow(message);
  });
});
