import { expect, onTestFinished, test } from 'vitest';
import { startInstance } from '../support/instance.js';
import { until } from '../support/leads.js';
import { holding, openStores, placesOf } from '../support/remains.js';

test('an erasure that is cut short is finished by another process', async () => {
  const instance = await startInstance({ args: ['--run', 'api'] });
  onTestFinished(instance.remove);
  const stores = openStores(instance);
  onTestFinished(stores.close);
  const { id, api } = await instance.tenant();
  const report = (truck) => api.post('/v1/locations', { truck, lat: 50, lon: 4 });
  const trucks = async () => (await api.all('/v1/trucks')).map((truck) => truck.id);

  const first = await instance.run(['history']);
  await Promise.all(['erased-1', 'erased-2', 'kept'].map(report));
  await until(async () => expect(await trucks()).toHaveLength(3));
  await first.stop();
  await report('erased-1'); // Not read before its erasure.

  const { body: begun } = await api.delete('/v1/trucks/erased-1');
  expect(begun.state).toBe('erasing');
  // As if a process had died right after recording its request.
  const { body: recorded } = await api.delete('/v1/trucks/erased-2');
  await stores.db
    .collection('erasures')
    .updateOne({ _id: recorded.id }, { $unset: { at: true, cutOffAt: true } });
  await stores.db.collection('truck_labels').insertOne({ _id: `${id}/erased-2`, name: 'Not cut off' });
  // And another, which neither reports nor says goodbye.
  await stores.db.collection('erasureWitnesses').insertOne({ _id: 'dead', seenAt: new Date(), heeds: [] });

  const second = await instance.run(['history']);
  onTestFinished(() => second.stop());
  await until(async () =>
    expect((await api.all('/v1/erasures')).map(({ state }) => state)).toEqual(['done', 'done']),
  );
  expect(await trucks()).toEqual(['kept']);
  expect(placesOf(holding(await stores.everything(), 'erased-'))).toEqual([]);
});
