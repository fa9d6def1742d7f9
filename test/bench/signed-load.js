import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { connect } from 'node:net';

const CONNECTIONS = 256;

/**
 * Signs the bodies now, and gives the function that posts each exactly once, which wrk cannot do.
 * It writes ready-made bytes, since an HTTP client would take a good part of the machine.
 */
export function signedLoad(url, secret, bodies) {
  const { hostname, host, port, pathname } = new URL(url);
  const requests = bodies.map((value) => {
    const body = JSON.stringify(value);
    const head = [
      `POST ${pathname} HTTP/1.1`,
      `Host: ${host}`,
      'Content-Type: application/json',
      `Content-Length: ${Buffer.byteLength(body)}`,
      `X-Signature: ${createHmac('sha256', secret).update(body).digest('hex')}`,
    ];
    return Buffer.from(`${head.join('\r\n')}\r\n\r\n${body}`);
  });

  async function postInTurn() {
    const socket = connect({ host: hostname, port, noDelay: true }).setEncoding('latin1');
    socket.write(requests.pop());
    for await (const piece of socket) {
      const status = /HTTP\/1\.1 (\d+)/.exec(piece)?.[1];
      if (!status) continue;
      assert.equal(status, '202', piece);
      if (requests.length === 0) return;
      socket.write(requests.pop());
    }
    assert.fail('The server closed the connection.');
  }
  return () => Promise.all(Array.from({ length: CONNECTIONS }, postInTurn));
}
