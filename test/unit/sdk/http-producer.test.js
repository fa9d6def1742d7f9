import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createHttpProducer, topics } from '../../../sdk/http/index.ts';

test('after a 429, the same events are sent again, and no sooner than Retry-After says', async () => {
  const requests = [];
  const server = createServer(async (request, response) => {
    const isFirst = requests.push({ body: await text(request), at: performance.now() }) === 1;
    response.writeHead(isFirst ? 429 : 202, { 'retry-after': '1' }).end('{"rejected":[]}');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const producer = createHttpProducer({ url: `http://127.0.0.1:${server.address().port}`, key: 'key' });
  await producer.send(topics.locations, { truck: '007', fixes: [{ at: Date.now(), lat: 52, lon: 5 }] });
  await producer.close();
  const [refused, accepted] = requests;
  expect(accepted.body).toBe(refused.body);
  expect(accepted.at - refused.at).toBeGreaterThan(950);
});
