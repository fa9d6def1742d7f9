import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';
import proxyAddress from 'proxy-addr';

/**
 * Gives who a request counts against: the nearest address that is no trusted proxy. For IPv6 that is
 * its /64 network, since one subscriber has all of it.
 */
export function clientAddresses(trustedProxies: string[]): (request: IncomingMessage) => string {
  const trusted = proxyAddress.compile(trustedProxies);
  return (request) => {
    const hop = proxyAddress(request, (each, index) => trusted(withoutPort(each), index));
    const client = withoutPort(hop);
    if (!ipaddr.isValid(client)) return request.socket.remoteAddress ?? '';
    const address = ipaddr.process(client);
    return address instanceof ipaddr.IPv6
      ? `${new ipaddr.IPv6([...address.parts.slice(0, 4), 0, 0, 0, 0]).toString()}/64`
      : address.toString();
  };
}

// Some proxies forward the client's port, which is new for each connection.
const withoutPort = (hop = ''): string => hop.replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
