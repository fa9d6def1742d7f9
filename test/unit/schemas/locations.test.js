import { expect, test } from 'vitest';
import { refuseFix, refuseTruck, screenReport } from '../../../schemas/locations.ts';

const NOW = 1.7e12;

test.each([
  [{ lat: 90.1 }, /latitude/],
  [{ lon: -181 }, /longitude/],
  [{ lat: NaN }, /not a number/],
  [{ lon: '2' }, /not a number/],
  [{ lat: 0, lon: 0 }, /0,0/],
  [{ at: NOW + 300_001 }, /ahead/],
  [{ at: -1 }, /before 1970/],
])('a fix with %j is refused', (fault, reason) => {
  expect(refuseFix({ lat: 1, lon: 2, ...fault }, NOW)).toMatch(reason);
});

test('impossible optional values are dropped, and a bad fix spares its neighbour', () => {
  const edge = { at: NOW + 300_000, lat: -90, lon: 180 };
  expect(
    screenReport({ truck: 'a', fixes: [null, { ...edge, speed: -1, heading: 511 }] }, NOW),
  ).toMatchObject({
    event: { fixes: [{ ...edge, speed: null, heading: null }] },
    rejected: [{ index: 0 }],
  });
});

test("a truck id's length is counted in characters", () => {
  expect(refuseTruck('🚚'.repeat(128))).toBeUndefined();
  expect(refuseTruck('🚚'.repeat(129))).toMatch(/longer/);
});
