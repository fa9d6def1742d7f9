import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import express from 'express';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../../../services/base/http/server.ts';

test.for([
  [431, `GET /${'a'.repeat(17_000)} HTTP/1.1\r\nhost: any\r\n\r\n`],
  [400, 'GET /a b HTTP/1.1\r\n\r\n'],
])('a request that cannot be parsed gets %i as a problem', async ([status, request]) => {
  const server = await listen(express.Router(), { host: '127.0.0.1', port: 0 });
  onTestFinished(() => server.close());
  const [head, body] = (await text(connect(server.port, '127.0.0.1').end(request))).split('\r\n\r\n');
  expect(head).toMatch(new RegExp(`^HTTP/1.1 ${status} .*application/problem\\+json`, 's'));
  expect(JSON.parse(body)).toMatchObject({ status, detail: expect.any(String) });
});
