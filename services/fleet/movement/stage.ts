import type { Db } from 'mongodb';
import { defineStage, type LocationReport, type Stage, topics } from '../../../sdk/index.ts';
import type { FindTenant } from '../../base/job.ts';
import { failUnknown, unknownTenants } from '../../base/known-tenants.ts';
import { insertNew } from '../../base/mongo.ts';
import { piecesOf } from '../../base/pieces.ts';
import { writeRevised } from '../../base/revise.ts';
import { POSITION_BATCHES } from '../position-batches.ts';
import type { FindWatches } from '../watches.ts';
import { advance } from './advance.ts';
import { chunksOf, trackersOf } from './documents.ts';
import { gather } from './gather.ts';

export const MOVEMENT = 'movement';

// Bounds the memory that late fixes can take.
const TRUCKS_AT_ONCE = 1000;

export const movementStage = (
  db: Db,
  findTenant: FindTenant,
  findWatches: FindWatches,
  keepMs: number,
): Stage<LocationReport> =>
  defineStage({
    ...POSITION_BATCHES,
    name: MOVEMENT,
    emits: [topics.fleetEvents],
    lingerMs: 100,
    async handleBatch(batch, { emit, flush, fail }) {
      const gathered = gather(batch);
      const tenants = gathered.map(({ tenant }) => tenant);
      const [unknown, watches] = await Promise.all([
        unknownTenants(tenants, findTenant),
        findWatches(tenants),
      ]);
      failUnknown(batch, unknown, fail);
      const trucks = gathered.filter(({ tenant }) => !unknown.has(tenant));

      for (const some of piecesOf(trucks, TRUCKS_AT_ONCE)) {
        const { events, chunks, added, changed } = await advance(
          db,
          some,
          watches,
          new Date(Date.now() + keepMs),
        );
        // Events first: a stored fix raises none again, so a crash the other way round would lose them.
        for (const event of events) emit(topics.fleetEvents, event);
        await flush();
        // Chunks next: a tracker's tail may only be emptied once they hold it.
        await insertNew(chunksOf(db), chunks);
        const overtaken = await writeRevised(trackersOf(db), added, changed);
        if (overtaken.length > 0) throw new Error('Another process is following the same truck.');
      }
    },
  });
