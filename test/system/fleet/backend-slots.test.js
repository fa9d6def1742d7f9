import fc from 'fast-check';
import { afterAll, expect, inject, test } from 'vitest';
import { openMongo } from '../../../services/base/mongo.ts';
import { measureBacklog } from '../../../services/fleet/backend/backlog.ts';
import { confirmBatch, locationsOf, nextBatch } from '../../../services/fleet/backend/batches.ts';
import { copiesOf } from '../../../services/fleet/backend/copies.ts';
import { recordReports } from '../../../services/fleet/backend/record.ts';
import { attach, uniqueName } from '../../support/instance.js';
import { asLines, modelWindows } from '../../support/window-model.js';

const { mongo, db } = openMongo(attach(inject('dataDir')).connection.mongodbUri);
afterAll(() => mongo.close());

const reportsOf = (tenant, fixes) =>
  fixes.map(({ truck, ...fix }) => ({
    event: { tenant, truck, fixes: [{ ...fix, speed: 0.07, heading: null, accuracy: 1.1 }] },
    receivedAt: 0,
  }));

test.each([
  { slotSeconds: 60, slots: 49 },
  { slotSeconds: 1, slots: 3 },
])(
  'in any order, what is pending is the window of $slots slots, and a replay adds nothing',
  async (window) => {
    const fix = fc.record({
      truck: fc.constantFrom('a', 'a0', 'a"/'),
      at: fc.nat(window.slots * 6).map((half) => 1.7e12 + half * window.slotSeconds * 500),
      lat: fc.integer({ min: -2, max: 2 }),
      lon: fc.integer({ min: 1, max: 3 }),
    });
    const property = fc.asyncProperty(fc.array(fix, { minLength: 20, maxLength: 40 }), async (fixes) => {
      const tenant = uniqueName('property');
      for (const reports = reportsOf(tenant, fixes); reports.length > 0;)
        await recordReports(db, window, reports.splice(0, 6));
      const expected = modelWindows(fixes, window);
      expect((await measureBacklog(db, { _id: tenant })).slots).toBe(expected.length);

      const sent = [];
      for (let batch; (batch = await nextBatch(db, window, tenant, { limit: 7, before: new Date(8e15) }));) {
        sent.push(...locationsOf(batch).map((each) => ({ ...each, at: Date.parse(each.at) })));
        expect(await confirmBatch(db, window, tenant, batch)).toBe(0);
      }
      expect(asLines(sent)).toEqual(asLines(expected));
      await recordReports(db, window, reportsOf(tenant, fixes));
      expect((await measureBacklog(db, { _id: tenant })).slots).toBe(0);
    });
    await fc.assert(property, { seed: 7, numRuns: 10, endOnFailure: true });
  },
);

test('a look-up of two buckets reads no others', async () => {
  const tenant = uniqueName('scan');
  const fixes = ['a', 'b', 'c'].map((truck) => ({ truck, at: 1.7e12, lat: 1, lon: 2 }));
  await recordReports(db, { slotSeconds: 300, slots: 1440 }, reportsOf(tenant, fixes));
  const [first, , last] = await copiesOf(db).distinct('_id', { tenant });
  const lookUp = copiesOf(db).find({ _id: { $in: [first, last] } });
  expect((await lookUp.explain('executionStats')).executionStats.totalDocsExamined).toBe(2);
});
