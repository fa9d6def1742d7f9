import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import * as sdk from '../../../dist/sdk/index.js';
import { attach } from '../../support/instance.js';
import { ROOT } from '../../support/processes.js';
import { range } from '../../support/stages.js';

const instance = attach(inject('dataDir'));
const { locations } = sdk.topics;
const report = (lat) => ({ truck: '007', fixes: [{ lat, lon: 1 }] });

function openClient(options) {
  const client = sdk.connect({ ...instance.connection, ...options });
  onTestFinished(() => client.close());
  return client;
}

describe.each([
  ['Kafka', ({ id }, limits) => openClient().producer({ tenant: id, ...limits })],
  ['HTTP', ({ key }, limits) => sdk.createHttpProducer({ url: instance.url, key, ...limits })],
])('over %s', (_name, producerFor) => {
  test('close flushes, and events arrive in order under the ids of their receipts', async () => {
    const tenant = await instance.tenant();
    const producer = producerFor(tenant);
    const from = new Date();
    const sends = range(200).map((n) => producer.send(locations, report(1 + n / 10)));
    await producer.close();
    const ids = [];
    for await (const batch of openClient().read(locations, { from, keyPrefix: tenant.id })) {
      ids.push(...batch.map(({ event }) => event.id));
    }
    expect(ids).toEqual((await Promise.all(sends)).map(({ id }) => id));
  });

  test('failures are typed', async () => {
    const producer = producerFor(await instance.tenant(), { maxBufferBytes: 1 });
    await expect(producer.send(locations, report(95))).rejects.toThrow(sdk.InvalidEventError);
    await expect(producer.send(locations, report(1))).rejects.toThrow(sdk.BufferFullError);
    await producer.close();
    await expect(producer.send(locations, report(1))).rejects.toThrow(sdk.ClosedError);
  });
});

test('wrong credentials are refused as such', async () => {
  const http = sdk.createHttpProducer({ url: instance.url, key: 'wrong' });
  await expect(http.send(locations, report(1))).rejects.toThrow(sdk.AccessDeniedError);
  await expect(openClient({ kafkaPassword: 'wrong' }).brokers()).rejects.toThrow(sdk.AccessDeniedError);
});

test('an idle client sets no timers over and over, adds no signal handler, and lets its program end', async () => {
  const input = `
    import { createHook } from 'node:async_hooks';
    import { connect } from 'milepost';
    const client = connect(${JSON.stringify(instance.connection)});
    await client.admin();
    let timers = 0;
    createHook({ init: (_id, type) => type === 'Timeout' && timers++ }).enable();
    await new Promise((resolve) => setTimeout(resolve, 500));
    console.log(JSON.stringify({ timers, handlers: process.listenerCount('SIGINT') + process.listenerCount('SIGTERM') }));
    await client.close();`;
  const { stdout } = await execa(process.execPath, ['--input-type=module'], {
    input,
    cwd: ROOT,
    timeout: 60_000,
  });
  expect(JSON.parse(stdout).handlers).toBe(0);
  expect(JSON.parse(stdout).timers).toBeLessThan(30);
});

test('a send is tried again under the same id until its deadline', async () => {
  const ids = [];
  const server = createServer(async (request, response) => {
    ids.push((await json(request))[0].event.id);
    response.writeHead(503).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const producer = sdk.createHttpProducer({
    url: `http://127.0.0.1:${server.address().port}`,
    key: 'any',
    timeoutMs: 2000,
  });
  await expect(producer.send(locations, report(1))).rejects.toThrow(sdk.SendTimeoutError);
  await producer.close();
  expect(ids.length).toBeGreaterThan(1);
  expect([...new Set(ids)]).toEqual([expect.any(String)]);
});
