import fc from 'fast-check';
import { afterAll, expect, inject, test } from 'vitest';
import { openMongo } from '../../../services/base/mongo.ts';
import { bucketPrefix, bucketsOf } from '../../../services/fleet/history/documents.ts';
import { readTracks } from '../../../services/fleet/history/read.ts';
import { writeHistory } from '../../../services/fleet/history/write.ts';
import { attach, uniqueName } from '../../support/instance.js';
import { asLines, modelWindows } from '../../support/window-model.js';

const { mongo, db } = openMongo(attach(inject('dataDir')).connection.mongodbUri);
afterAll(() => mongo.close());

test.each([
  { slotSeconds: 300, slots: 1440 },
  { slotSeconds: 60, slots: 49 },
  { slotSeconds: 1, slots: 3 },
])('order, repeats and batch boundaries never change a window of $slots slots', async (window) => {
  const fix = fc.record({
    truck: fc.constantFrom('a', 'a0', 'a"/'),
    at: fc.nat(window.slots * 6 + 200).map((half) => 1.7e12 + half * window.slotSeconds * 500),
    lat: fc.integer({ min: -2, max: 2 }),
    lon: fc.integer({ min: 1, max: 3 }),
  });
  const deliveries = fc
    .array(fix, { minLength: 1, maxLength: 40, size: 'max' })
    .chain((fixes) => fc.shuffledSubarray([...fixes, ...fixes], { minLength: fixes.length * 2 }));

  const property = fc.asyncProperty(deliveries, fc.integer({ min: 4, max: 40 }), async (fixes, batchSize) => {
    const tenant = uniqueName('property');
    const reports = fixes.map(({ truck, ...rest }) => ({
      event: { tenant, truck, fixes: [{ ...rest, speed: null, heading: null, accuracy: null }] },
      receivedAt: 0,
    }));
    while (reports.length > 0) await writeHistory(db, window, reports.splice(0, batchSize));

    const stored = [];
    for await (const { truck, points } of readTracks(db, window, tenant)) {
      stored.push(...points.map((point) => ({ truck, ...point })));
      const prefix = bucketPrefix(tenant, truck);
      const buckets = await bucketsOf(db)
        .find({ _id: { $gt: prefix, $lt: `${prefix}:` } })
        .toArray();
      const numbers = buckets.map(({ _id }) => Number(_id.slice(prefix.length)));
      expect(Math.max(...numbers) - Math.min(...numbers)).toBeLessThanOrEqual(Math.ceil(window.slots / 48));
    }
    expect(asLines(stored)).toEqual(asLines(modelWindows(fixes, window)));
  });
  await fc.assert(property, { seed: 3, numRuns: 15, endOnFailure: true });
});
