import fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, test } from 'vitest';
import { findZone } from '../../../../../services/fleet/import/zones.ts';
import { importText, open } from './import-text.js';

const csv = (times) => `truck;at;lat;lon\n${times.map((time) => `A;${time};1;2\n`).join('')}`;
const after = (time, count, last) => csv([...Array(count).fill(time), last]);
const UTC = { timezone: 'UTC' };

test.each(
  [
    ['2024-03-15T15:04:05Z', '15:04:05.000'],
    ['2024-03-15T23:59:58.907Z', '23:59:58.907'],
    ['2024-03-15 16:04:05.012', '15:04:05.012', 'Europe/Berlin'],
    ['2024-03-15 09:04:05.5-06:00', '15:04:05.500'],
    ['2024-03-15T20:34:05,123456+0530', '15:04:05.123'],
    ['2024-03-15 16:04:05+01', '15:04:05.000'],
    ['2024/3/15 15:04 UTC', '15:04:00.000'],
    ['20240315T150405Z', '15:04:05.000'],
    ['Fri, 15 Mar 2024 15:04:05 GMT', '15:04:05.000'],
    ['1710515045', '15:04:05.000'],
    ['1710515045.123', '15:04:05.123'],
    ['1710515045123', '15:04:05.123'],
    ['1710515045123456', '15:04:05.123'],
    ['2024-03-15 11:04:05', '15:04:05.000', 'America/New_York'],
    ['20240315150405', '15:04:05.000', 'UTC'],
    ['3/15/2024 3:04:05 PM', '15:04:05.000', 'UTC'],
    ['3/15/24 12:04 am', '00:04:00.000', 'UTC'],
    ['15.03.2024 16:04', '15:04:00.000', 'Europe/Berlin'],
    ['March 15, 2024, 3:04 PM', '15:04:00.000', 'UTC'],
  ].map(([text, clock, timezone]) => ({ text, clock, timezone })),
)('reads $text', async ({ text, clock, timezone }) => {
  const { points } = await importText(csv([text]), { timezone });
  expect(new Date(points[0].at).toISOString()).toBe(`2024-03-15T${clock}Z`);
});

test.each([
  ['2024-02-30T10:00:00Z', /not a date/],
  ['2024-03-15T10:61:00Z', /not a date/],
  ['2024-03-15', /no time of day/],
  ['1.71E+09', /rounded by a spreadsheet/],
  ['45366.5', /day count/],
  ['2024-03-10 02:30:00', /did not exist in America\/New_York/],
  ['2024-11-03 01:30:00', /came twice.*--timezone UTC-4 or UTC-5/],
])('rejects %s', async (text, reason) => {
  const { rejected } = await importText(csv([text]), { timezone: 'America/New_York' });
  expect(rejected).toEqual([{ line: 2, reason: expect.stringMatching(reason) }]);
});

describe('a doubt deep in the file stops it before the first chunk', () => {
  test.each([
    ['2024-03-15T10:00:00-06:00', '2024-03-15 10:00:00', {}, /line 9002: "2024-03-15 10:00:00".*--timezone/],
    ['1710515045', '20240315100000', {}, /line 9002.*--timezone/],
    [
      '2024-03-15 10:00:00',
      '01/02/2024 10:00',
      UTC,
      /line 9002: "01\/02\/2024 10:00".*--date-order dmy or mdy/,
    ],
    ['15/03/2024 10:00', '03/16/2024 10:00', UTC, /line 9002.*another order than line 2.*--date-order/],
    ['03/16/2024 10:00', '15/03/2024 10:00', UTC, /line 9002.*another order/],
    ['24-03-15 10:00', '24-03-16 10:00', UTC, /line 2.*--date-order dmy or ymd/],
  ])('%s, then %s', async (usual, last, options, message) => {
    await expect(open(after(usual, 9000, last), options)).rejects.toThrow(message);
  });
});

test('one late date settles the order for the whole file', async () => {
  const { points, notes } = await importText(after('01/02/2024 10:00', 9000, '13/02/2024 10:00'), UTC);
  expect(points[0].at).toBe(Date.UTC(2024, 1, 1, 10));
  expect(notes).toMatch(/order dmy, going by line 9002/);
});

test('--date-order settles it too, and rejects the rows that contradict it', async () => {
  const text = csv(['01/02/2024 10:00', '13/02/2024 10:00']);
  const { points, rejected } = await importText(text, { ...UTC, dateOrder: 'mdy' });
  expect(points).toMatchObject([{ at: Date.UTC(2024, 0, 2, 10) }]);
  expect(rejected).toMatchObject([{ line: 3 }]);
});

test.each([
  ['America/New_York', '2024-03-10'],
  ['America/New_York', '2024-11-03'],
  ['Australia/Lord_Howe', '2024-04-07'],
  ['Pacific/Auckland', '2024-09-29'],
])('local times in %s around %s agree with luxon', (name, day) => {
  const zone = findZone(name);
  const property = fc.property(fc.integer({ min: -200, max: 200 }), (quarters) => {
    const wall = Date.parse(day) + quarters * 900_000;
    const text = new Date(wall).toISOString().slice(0, 16);
    const local = DateTime.fromISO(text, { zone: name });
    const single = local.toISO().startsWith(text) && local.getPossibleOffsets().length === 1;
    expect(zone.toInstant(wall)).toEqual(single ? local.toMillis() : expect.any(String));
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});
