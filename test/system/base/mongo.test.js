import { afterAll, expect, inject, test } from 'vitest';
import { keepFirst } from '../../../services/base/keep-first.ts';
import { isMongoOutage, openMongo } from '../../../services/base/mongo.ts';
import { inboxOf } from '../../../services/courier/channels/inbox.ts';
import { bucketsOf } from '../../../services/fleet/history/documents.ts';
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

test('no collection that is read by a list of ids is clustered, since that would scan it', async () => {
  const collections = await db.listCollections().toArray();
  const clustered = collections.filter(({ options }) => options.clusteredIndex).map(({ name }) => name);
  expect(clustered.sort()).toEqual([bucketsOf(db), inboxOf(db)].map((each) => each.collectionName).sort());
});

test('repeats within a call, across calls and in a race all get the document that was stored', async () => {
  const notes = db.collection(uniqueName('notes'));
  const keep = (text, ...ids) =>
    keepFirst(
      notes,
      ids.map((_id, place) => ({ _id, text, place })),
    );
  const [a] = await keep('first', 'a');
  const answers = await Promise.all(['one', 'other'].map((text) => keep(text, 'b', 'a', 'b')));
  const b = await notes.findOne({ _id: 'b' });
  expect(b.place).toBe(0);
  expect(answers).toEqual([
    [b, a, b],
    [b, a, b],
  ]);
});
