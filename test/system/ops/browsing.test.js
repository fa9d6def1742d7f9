import { expect, inject, test } from 'vitest';
import { attach } from '../../support/instance.js';
import { range, workbench } from '../../support/stages.js';

const instance = attach(inject('dataDir'));
const { admin } = instance;

test('pages of a topic give each record once, newest first, also in a search for a rare key', async () => {
  const { topic, send } = await workbench(instance, { partitions: 3 });
  await send([0, 1], () => 'rare');
  await send(range(7000).slice(2));
  await send([7000], () => 'rare');
  const route = `/v1/ops/topics/${topic.name}/records`;

  const all = await admin.all(route);
  expect(all[0].event.n).toBe(7000);
  expect(all.map(({ event }) => event.n).sort((one, other) => one - other)).toEqual(range(7001));
  expect((await admin.all(`${route}?key=rare`)).map(({ event }) => event.n)).toEqual([7000, 1, 0]);
  expect(await admin.all(`${route}?until=2020-01-01T00:00:00Z`)).toEqual([]);
  expect((await admin.get(`${route}?cursor=first`)).status).toBe(422);
});

test('the flow gives rates, and what the built-in groups write to', async () => {
  const { topic, group, send, run } = await workbench(instance);
  await run({ handle() {} });
  let flow;
  const rates = async () => {
    await send(range(10));
    flow = (await admin.get('/v1/ops/flow')).body;
    return Math.min(
      flow.topics.find(({ name }) => name === topic.name).rate,
      flow.groups.find(({ name }) => name === group).rate,
    );
  };
  await expect.poll(rates, { interval: 500 }).toBeGreaterThan(0);
  expect(flow.groups.find(({ name }) => name === 'lead-store')).toMatchObject({
    builtIn: true,
    writes: ['leads.stored'],
  });
  expect((await admin.get('/v1/ops/schemas/nothing')).status).toBe(404);
});
