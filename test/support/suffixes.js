import { startingWith } from '../../services/base/mongo.ts';
import { searchablesOf, WAITING } from '../../services/fleet/trucks/suffixes.ts';
import { until } from '../bench/measure.js';
import { withMongodb } from './local-stores.js';

/** Resolves when all of a tenant's trucks are in the index of the search. */
export const suffixesAdded = ({ connection }, tenant) =>
  withMongodb(connection.mongodbUri, async (db) => {
    const waiting = { ...WAITING, _id: startingWith(`${tenant}/`) };
    for (const each of searchablesOf(db)) await until(async () => !(await each.findOne(waiting)), 200);
  });
