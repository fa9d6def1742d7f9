// Providers that do as little as they can: an HTTP endpoint and an SMTP server, which count what they get.
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';

const { httpPort, smtpPort } = JSON.parse(process.env.SINKS);
let state = { delayMs: 0, expected: Infinity, received: 0, seen: new Set() };
let reached = () => {};

/** A webhook that comes twice counts once. */
function count(id) {
  if (id && state.seen.size === state.seen.add(id).size) return;
  if (++state.received === state.expected) reached();
}

createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  if (request.url.startsWith('/expect')) {
    // The headers say that counting has begun, and the end that all has come.
    const [, , expected, delayMs] = request.url.split('/').map(Number);
    state = { expected, delayMs, received: 0, seen: new Set() };
    reached = () => response.end();
    return response.flushHeaders();
  }
  if (request.url === '/dead') return request.socket.destroy();
  request.resume().on('end', () => {
    const answer = () => {
      response.end('{}');
      count(request.headers['webhook-id']);
    };
    if (state.delayMs) setTimeout(answer, state.delayMs);
    else answer();
  });
}).listen({ port: httpPort, host: '127.0.0.1', backlog: 4096 });

createTcpServer({ noDelay: true }, (socket) => {
  let data;
  socket.on('error', () => {}).write('220 sink\r\n');
  socket.setEncoding('latin1').on('data', (text) => {
    if (data === undefined) {
      if (text.startsWith('DATA')) data = '';
      return socket.write(data === '' ? '354 go on\r\n' : '250 ok\r\n');
    }
    data = (data + text).slice(-5);
    if (data !== '\r\n.\r\n') return;
    data = undefined;
    socket.write('250 queued\r\n');
    count();
  });
}).listen(smtpPort, '127.0.0.1', () => console.log('ready'));
