import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fences } from '../../../../../services/fleet/geofences/fences.ts';
import { follow, startProgress } from '../../../../../services/fleet/movement/follow.ts';
import { Journey } from '../../../../../services/fleet/movement/journey.ts';
import { jumpsAmong } from '../../../../../services/fleet/movement/jumps.ts';
import { newsOf } from '../../../../../services/fleet/movement/news.ts';
import {
  countOf,
  merge,
  NO_FIXES,
  Packer,
  unknownTo,
} from '../../../../../services/fleet/movement/packed.ts';
import { circleAt, KM, MINUTE, modelTrips, northward } from '../../../../support/movement-model.js';

const START = Date.parse('2026-06-01T08:00:00Z');
const SEEDED = { seed: 7, numRuns: 100 };
const full = (fix) => ({ speed: null, heading: null, accuracy: null, ...fix });
const watching = (...geofences) => ({
  fences: new Fences(geofences.map((each) => ({ ...each, id: each.name }))),
  rules: [
    { id: 'fast', type: 'speeding', overKmh: 100 },
    { id: 'long', type: 'long-stop', afterSeconds: 600 },
  ],
});

function pack(fixes) {
  const packer = new Packer();
  for (const fix of fixes) packer.add(fix.at, full(fix));
  return packer.finish();
}

function tripsOf(fixes) {
  const journey = new Journey(watching(), 'a');
  for (const fix of fixes) journey.add(full(fix));
  return journey.episodes.filter(({ kind }) => kind === 'trip');
}

/** Follows a truck through batches, each under `watchAt(index)`. */
function followed(batches, watchAt = () => watching(circleAt('Depot', 3))) {
  let [progress, known] = [startProgress(START), NO_FIXES];
  const events = batches.flatMap((batch, index) => {
    const fresh = unknownTo(known, pack(batch));
    const step = follow(progress, known, fresh, watchAt(index), 'a');
    [progress, known] = [step.progress, merge([known, fresh])];
    return newsOf(step, watchAt(index), 't', 'a');
  });
  return { events, progress, known, types: events.map(({ type }) => type) };
}

const tracks = fc
  .array(
    fc.tuple(
      fc.constantFrom(10, 60, 60, 240, 700),
      fc.constantFrom(0, 0, 0.031, -0.031, 0.17, 1.01, -1.01, 2.03, 90),
    ),
    {
      minLength: 1,
      maxLength: 30,
      size: 'max',
    },
  )
  .map((steps) => {
    let [at, km] = [START, 0];
    return steps.map(([seconds, more]) => ({
      at: (at += seconds * 1000),
      lat: 52 + (km += more) * KM,
      lon: 5,
    }));
  });

test('trips equal the model', () => {
  fc.assert(
    fc.property(tracks, (fixes) => {
      expect(tripsOf(fixes).map(({ start, end, metres }) => [start.at, end?.at ?? null, metres])).toEqual(
        modelTrips(fixes).map(({ start, end, metres }) => [start, end, expect.closeTo(metres, 3)]),
      );
    }),
    SEEDED,
  );
});

test('fixes in order give the same events one by one as all at once', () => {
  const byId = ({ events }) => events.toSorted((one, other) => one.id.localeCompare(other.id));
  fc.assert(
    fc.property(tracks, (fixes) => {
      expect(byId(followed(fixes.map((fix) => [fix])))).toEqual(byId(followed([fixes])));
    }),
    SEEDED,
  );
});

test('any order and any repeats end in the same state, and repeats raise nothing', () => {
  const shuffled = tracks.chain((fixes) => fc.shuffledSubarray(fixes, { minLength: fixes.length }));
  fc.assert(
    fc.property(shuffled, (fixes) => {
      const singly = fixes.map((fix) => [fix]);
      const [once, twice, together] = [singly, [...singly, fixes], [fixes]].map((each) => followed(each));
      expect(once.progress.now).toEqual(together.progress.now);
      expect(once.known).toEqual(together.known);
      expect(twice.events).toEqual(once.events);
    }),
    SEEDED,
  );
});

test('of two fixes with the same time, the same one is kept in either order', () => {
  const rivals = [52, 53].map((lat) => [{ at: START, lat, lon: 5 }]);
  expect(countOf(followed(rivals).known)).toBe(1);
  expect(followed(rivals.toReversed()).known).toEqual(followed(rivals).known);
});

test('a late fix that only moves a crossing raises it no second time', () => {
  const fixes = northward(START, [0, 1, 2, 2.8, 3, 3.2, 4, 5]);
  const { types } = followed([[0, 4, 7], [3], [6, 5]].map((batch) => batch.map((index) => fixes[index])));
  expect(types).toEqual(['trip-start', 'geofence-enter', 'geofence-leave']);
});

test('a geofence that is drawn round a truck is not entered, and one that is moved away is not left', () => {
  const batches = northward(START, [0, 0, 0]).map((fix) => [fix]);
  expect(followed(batches, (index) => watching(circleAt('Depot', index === 1 ? 0 : 9))).types).toEqual([]);
});

test('a day of parked drift adds no distance, and leaves a small state', () => {
  const drift = fc.sample(fc.integer({ min: -45, max: 45 }), { seed: 7, numRuns: 86_400 });
  const arriving = Array.from({ length: 500 }, (_none, second) => (second - 500) / 100);
  const fixes = northward(START, [...arriving, ...drift.map((metres) => metres / 1000)], 1000);
  const trips = tripsOf(fixes);
  expect(trips).toHaveLength(1);
  expect(Math.abs(trips[0].metres - 5000)).toBeLessThan(50);
  const { progress, types } = followed([fixes]);
  expect(types).toEqual(['trip-start', 'stop', 'long-stop']);
  expect(JSON.stringify(progress).length).toBeLessThan(3000);
});

test('a trip across the antimeridian goes the short way', () => {
  const fixes = [179.99, 180, -179.99].map((lon, step) => ({ at: START + step * MINUTE, lat: 0, lon }));
  expect(tripsOf(fixes)).toMatchObject([{ metres: expect.closeTo(2224, 0) }]);
});

test('a jump is flagged, and a wrong first fix does not cost the rest', () => {
  const spike = northward(START, [0, 1, 500, 3]);
  expect([...jumpsAmong(spike)]).toEqual([spike[2]]);
  expect(tripsOf(northward(START, [5000, 0, 1, 2, 3, 4]))).toMatchObject([{ metres: expect.closeTo(2000) }]);
});

test('without reported speeds, the average counts, and one stray fix is not speeding', () => {
  const each = (km) =>
    northward(
      START,
      Array.from({ length: 100 }, (_none, second) => km(second)),
      1000,
    );
  expect(followed([each((second) => second / 30)], () => watching()).types).toContain('speeding');
  expect(followed([each((second) => (second === 30 ? 0.25 : 0))]).types).not.toContain('speeding');
});

test('a vague fix starts no trip, and driving at the limit is not speeding', () => {
  const [parked, vague] = northward(START, [0, 1]);
  expect(tripsOf([parked, { ...vague, accuracy: 900 }])).toEqual([]);
  expect(followed([[{ ...parked, speed: 100 / 3.6 }]]).types).toEqual([]);
  expect(followed([[{ ...parked, speed: 101 / 3.6 }]]).types).toEqual(['speeding']);
});
