import { afterAll, expect, inject, test } from 'vitest';
import { findAll } from '../../../services/base/find-by-id.ts';
import { keepFirst } from '../../../services/base/keep-first.ts';
import { isMongoOutage, openMongo } from '../../../services/base/mongo.ts';
import { writeRevised } from '../../../services/base/revise.ts';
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

test('revised documents keep odd names and values, at any size, and only the overtaken are given back', async () => {
  const notes = db.collection(uniqueName('notes'));
  const odd = { $price: '$_id', 'a.b': { $literal: null }, at: new Date(0), list: [{ $sum: 1 }, '$$ROOT'] };
  const stored = Array.from({ length: 430 }, (_none, n) => ({
    _id: `$${n}`,
    ...(n % 2 && { revision: 7 }),
    old: true,
  }));
  await notes.insertMany(stored);
  await notes.updateOne({ _id: '$429' }, { $inc: { revision: 1 } });
  const changed = stored.map(({ _id, revision }, n) => ({
    _id,
    revision,
    odd,
    text: 'x'.repeat(n < 20 ? 1e6 : n),
  }));

  const overtaken = (await writeRevised(notes, [], changed)).map(({ _id }) => _id);
  expect(overtaken).toContain('$429');
  expect(overtaken).not.toContain('$0');
  const found = await findAll(
    notes,
    stored.map(({ _id }) => _id),
  );
  expect(found.pop()).toEqual({ _id: '$429', revision: 8, old: true });
  expect(found).toEqual(
    changed.slice(0, -1).map((each) => ({ ...each, revision: (each.revision ?? 0) + 1 })),
  );
});
