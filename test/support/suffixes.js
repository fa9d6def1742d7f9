import { expect, vi } from 'vitest';
import { startingWith } from '../../services/base/mongo.ts';
import { searchablesOf, WAITING } from '../../services/fleet/trucks/suffixes.ts';
import { withMongodb } from './local-stores.js';

/** Resolves when all of a tenant's trucks are in the index of the search. */
export const suffixesAdded = ({ connection }, tenant, timeout = 60_000) =>
  withMongodb(connection.mongodbUri, async (db) => {
    const waiting = { ...WAITING, _id: startingWith(`${tenant}/`) };
    for (const each of searchablesOf(db))
      await vi.waitFor(async () => expect(await each.findOne(waiting)).toBeNull(), {
        timeout,
        interval: 200,
      });
  });
