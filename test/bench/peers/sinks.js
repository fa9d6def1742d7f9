// Providers that do as little as they can: an HTTP endpoint and an SMTP server, which count what they get.
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';

const { httpPort, smtpPort } = JSON.parse(process.env.SINKS);
let state = { delayMs: 0, expected: Infinity, received: 0 };
let reached = () => {};

function count() {
  if (++state.received === state.expected) reached();
}

createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  if (request.url.startsWith('/expect')) {
    // The headers say that counting has begun, and the end that all has come.
    const [, , expected, delayMs] = request.url.split('/').map(Number);
    state = { expected, delayMs, received: 0 };
    reached = () => response.end();
    return response.flushHeaders();
  }
  request.resume().on('end', () => {
    const answer = () => {
      response.end('{}');
      count();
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
