import { expect, onTestFinished, test } from 'vitest';
import { AddressGuard } from '../../../../services/base/http/address-guard.ts';
import { Outbound } from '../../../../services/base/http/outbound.ts';
import { Reply } from '../../../../services/base/http/reply.ts';
import { startProviderServer } from '../../../../services/demo/stand-ins/provider-server.ts';

// Only judges the text; nothing is connected to.
const takes = (host, allowed = []) => new AddressGuard(allowed).url.safeParse(`http://${host}/`).success;

test.each([
  '127.0.0.1',
  '2130706433',
  '0.0.0.0',
  '10.0.0.1',
  '192.168.1.1',
  '169.254.0.1',
  '100.64.0.1',
  '[::1]',
  '[fd00::1]',
  '[::ffff:10.0.0.1]',
])('%s is refused', (host) => expect(takes(host)).toBe(false));

test('a host can be allowed, on one port or on all', () => {
  const allowed = ['10.0.0.1', '10.0.0.2:81', '[::1]:81'];
  const hosts = ['acme.example', '10.0.0.1:9', '10.0.0.2:81', '[::1]:81', '10.0.0.2', '[::1]'];
  expect(hosts.filter((host) => takes(host, allowed))).toEqual(hosts.slice(0, 4));
});

test.each(['127.0.0.1', 'localhost'])('%s is judged when connecting', async (name) => {
  const server = await startProviderServer(() => new Reply(204));
  onTestFinished(() => server.close());
  const { port } = new URL(server.url);
  function request(allowed) {
    const outbound = new Outbound(new AddressGuard(allowed));
    onTestFinished(() => outbound.close());
    return outbound.request({ method: 'GET', url: `http://${name}:${port}/` });
  }
  await expect(request([])).rejects.toThrow('private address');
  expect(await request([`127.0.0.1:${port}`])).toMatchObject({ status: 204 });
});
