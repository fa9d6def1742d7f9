import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A partner's server. `answer(request)` gives the status, and may take its time. */
export async function startPartner(answer = () => 200) {
  const partner = { answer, requests: [], accepted: [], open: 0, mostOpen: 0 };
  const server = createServer(async (incoming, response) => {
    partner.mostOpen = Math.max(partner.mostOpen, ++partner.open);
    const request = { path: incoming.url, headers: incoming.headers, body: await text(incoming) };
    partner.requests.push(request);
    const status = await partner.answer(request);
    if (status < 300) partner.accepted.push(request);
    partner.open--;
    response.writeHead(status, { location: '/elsewhere' }).end(`answer ${status}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  partner.url = `http://127.0.0.1:${server.address().port}/hook`;
  partner.stop = () => server.close().closeAllConnections();
  return partner;
}
