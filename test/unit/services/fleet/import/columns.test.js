import { expect, test } from 'vitest';
import { FileError } from '../../../../../services/fleet/import/read-positions.ts';
import { importText, open } from './import-text.js';

const AT = '2024-03-15T10:00:00Z';
const POINT = { truck: '007', at: Date.parse(AT), lat: 30.5, lon: -97.25 };

test.each(
  [
    [`truck,at,lat,lon\n007,${AT},30.5,-97.25`],
    [`id,Vehicle ID,Timestamp,Latitude,Longitude\n1,007,${AT},30.5,-97.25`],
    [`X,Y,trackerId,seen\n-97.25,30.5,007,${AT}`],
    [`MMSI,BaseDateTime,LAT,LON,VesselName\n007,${AT},30.5,-97.25,Ada`],
    [`device,lat,lng,trip_id,logged\n007,30.5,-97.25,1700000000,1710496800`],
    [`unit,gps_time,server_time,lat,lon,dest_lat\n007,${AT},2024-03-16T00:00:00Z,30.5,-97.25,1`],
    [`truck;Date;Time (UTC);lat;lon\n007;15.03.2024;10:00;30,5;−97,25`],
    [`truck,date,time,lat,lon\n007,2024-03-15 00:00:00,11:00:00,30.5,-97.25`, { timezone: '+01:00' }],
    [`truck,date,time,lat,lon\n007,2024-03-15T00:00:00.000Z,10:00,30.5,-97.25`, { timezone: 'UTC' }],
    [`truck,at,lat,lon\n007,${AT},30°30'N,97.25 W`],
    [`at,lat,lon\n${AT},30.5,-97.25`, { truck: '007' }],
    [`30.5|-97.25|007|1 Main St, Austin|${AT}`, { columns: 'lat,lon,truck,-,at' }],
    [`Breite,Länge,Wagen,Zeit\n30.5,-97.25,007,${AT}`, { columns: 'lat,lon,truck,at' }],
    [`lat,lon,truck,at\n-97.25,30.5,007,${AT}`, { columns: 'lng,lat,truck,time' }],
    [`truck,device,at,lat,lon\nA,007,${AT},30.5,-97.25`, { columns: 'truck=device' }],
    [`truck,at,lat,lon\nA,${AT},30.5,-97.25\nB,,,`, { columns: 'truck=-', truck: '007' }],
  ].map(([content, options]) => ({ content, options })),
)('reads $content', async ({ content, options }) => {
  expect((await importText(content, options)).points).toMatchObject([POINT]);
});

test.each([
  [
    `truck,device,at,lat,lon\nA,B,${AT},1,2`,
    {},
    /trips\.csv line 2: "truck" \("A"\) and "device".*--columns/,
  ],
  [`truck,start,end,lat,lon\nA,${AT},${AT},1,2`, {}, /"start".*"end".*--columns "at=start"/],
  [`truck,at,lat,lat,lon\nA,${AT},1,1,2`, {}, /column for lat/],
  [`at,lat,lon\n${AT},1,2`, {}, /no column for the truck.*--truck/],
  [`id,at,lat,lon\n1,${AT},1,2\n2,${AT},1,2`, {}, /may name the row.*--columns truck=id/],
  [`truck,at,lat,lon\nA,${AT},1,2\nB,${AT},1,2`, { truck: 'A' }, /several trucks/],
  [`truck,lat,lon\nA,1,2`, {}, /no column for at/],
  [`1.5,2.5,A,${AT}`, {}, /line 1: no header.*--columns/],
  [`1.5,2.5,A,${AT}`, { columns: 'lat,lon,truck,-,at' }, /column 5, but the file has 4/],
  [`1.5,2.5,A,${AT}`, { columns: 'lat,lon,who,at' }, /unknown name "who"/],
  ['x', { timezone: 'BST' }, /--timezone "BST"/],
  ['x', { speedUnit: 'warp' }, /--speed-unit "warp"/],
  ['\n', {}, /is empty/],
])('stops at %j with %j', async (content, options, message) => {
  const error = await open(content, options).catch((error) => error);
  expect(error).toBeInstanceOf(FileError);
  expect(error.message).toMatch(message);
});

test.each([
  ['speed', '36', {}, 36, 'm/s; --speed-unit changes that'],
  ['speed_kmh', '36', {}, 10, 'km/h'],
  ['Speed (mph)', '10', {}, 4.4704, 'mph'],
  ['SOG', '36', {}, 18.52, 'knots'],
  ['speed', '36 km/h', {}, 10, 'km/h'],
  ['speed', '36', { speedUnit: 'kmh' }, 10, 'km/h'],
  ['speed_mph', '36', { speedUnit: 'kmh' }, 10, 'km/h, though the file says mph'],
])('converts %s %s with %j', async (name, value, options, speed, unit) => {
  const { points, notes } = await importText(`truck,at,lat,lon,${name}\nA,${AT},1,2,${value}`, options);
  expect(points[0].speed).toBeCloseTo(speed, 9);
  expect(notes).toContain(`Speeds are read as ${unit}.`);
});

test('--truck does not merge a second truck that starts deep in the file', async () => {
  const text = `truck,at,lat,lon\n${`A,${AT},1,2\n`.repeat(9000)}B,${AT},1,2`;
  await expect(open(text, { truck: 'A' })).rejects.toThrow(/line 9002: the file has several trucks/);
});

test('takes the speed unit from a row of units', async () => {
  const { points } = await importText(`truck,at,lat,lon,speed\n,,deg,deg,km/h\nA,${AT},1,2,36`);
  expect(points[0].speed).toBeCloseTo(10, 9);
});

test('rejects bad rows with line and reason, and drops bad optional values', async () => {
  const rows = [`A,${AT},95.2,2`, `A,${AT},,2`, `A,${AT},0x10,2`, `A,${AT},0,0`, 'A,,1,2', `,${AT},1,2`];
  const text = ['truck,at,lat,lon,speed,heading', ...rows, 'A,2999-01-01T00:00Z,1,2', `A,${AT},1,2,n/a,511`];
  const { points, rejected, notes } = await importText(text.join('\n'));
  const reasons = [
    /95.2.*swapped/,
    /latitude is missing/,
    /"0x10"/,
    /0,0/,
    /time is missing/,
    /truck/,
    /ahead/,
  ];
  expect(rejected).toEqual(
    reasons.map((reason, i) => ({ line: i + 2, reason: expect.stringMatching(reason) })),
  );
  expect(points).toMatchObject([{ line: 9, speed: null, heading: null }]);
  expect(notes).toContain('Line 9: speed "n/a"');
});
