import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../../sdk/index.ts';
import { Erased } from '../../../services/base/erased.ts';
import { Feed } from '../../../services/fleet/live/feed.ts';
import { attach } from '../../support/instance.js';

const instance = attach(inject('dataDir'));

test('listeners share one reader of Kafka, which ends with the last of them', async () => {
  const { id: tenant, api } = await instance.tenant();
  const client = connect(instance.connection);
  onTestFinished(() => client.close());
  const read = vi.spyOn(client, 'read');
  const open = () => read.mock.calls.filter(([, { signal }]) => !signal.aborted).length;
  const feed = new Feed({ client, log: console, erasures: new Erased() });
  function listen() {
    const [trucks, until] = [[], new AbortController()];
    feed.listen({ tenant, take: (truck) => trucks.push(truck), end: () => until.abort() }, until.signal);
    return { trucks, leave: () => until.abort() };
  }
  async function hears({ trucks }, truck) {
    await api.post('/v1/locations', { truck, lat: 1, lon: 2 });
    await expect.poll(() => trucks).toContain(truck);
  }

  expect(open()).toBe(0);
  const [first, second] = [listen(), listen()];
  await hears(first, 'a');
  first.leave();
  await hears(second, 'b');
  expect([first.trucks, open()]).toEqual([['a'], 1]);
  second.leave();
  expect(open()).toBe(0);

  const third = listen();
  await hears(third, 'c');
  third.leave();
});
