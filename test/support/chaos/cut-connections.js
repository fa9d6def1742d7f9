// Loaded into every service: at SIGUSR2, each TCP connection that it has opened breaks, as when a link fails.
import { subscribe } from 'node:diagnostics_channel';

const sockets = new Set();
subscribe('net.client.socket', ({ socket }) => {
  sockets.add(socket);
  socket.once('close', () => sockets.delete(socket));
});

process.on('SIGUSR2', () => {
  for (const socket of sockets)
    socket.destroy(Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET', syscall: 'read' }));
});
