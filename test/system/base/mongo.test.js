import { afterAll, expect, inject, test } from 'vitest';
import { isMongoOutage, openMongo } from '../../../services/base/mongo.ts';
import { attach, uniqueName } from '../../support/instance.js';

const { mongo, db } = openMongo(attach(inject('dataDir')).connection.mongodbUri);
afterAll(() => mongo.close());

test.each([
  ['a duplicate', () => db.collection(uniqueName('notes')).insertMany([{ _id: 1 }, { _id: 1 }])],
  ['a command that is refused whole', () => db.collection('no$name').insertMany([{}])],
  [
    'a document that is too large',
    () => db.collection(uniqueName('notes')).insertMany([{ text: 'x'.repeat(17e6) }]),
  ],
])('%s is no outage, so it cannot stall a stage for good', async (_what, write) => {
  await expect(write()).rejects.toSatisfy((error) => !isMongoOutage(error));
});
