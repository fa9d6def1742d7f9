import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { PermanentError } from '../../../sdk/index.ts';

export class PrivateAddressError extends PermanentError {
  constructor(host: string) {
    super(`${host} is a private address. An operator can allow it with MILEPOST_ALLOW_HOSTS.`);
  }
}

const isPublic = (address: string): boolean => ipaddr.process(address).range() === 'unicast';

/** Keeps tenants' URLs away from the operator's own network, but for the hosts that the operator allows. */
export class AddressGuard {
  readonly #allowed: Set<string>;

  /** Each is a name or an address, with or without a port. */
  constructor(allowedHosts: string[]) {
    this.#allowed = new Set(allowedHosts.map((host) => host.toLowerCase().replace(/[[\]]/g, '')));
  }

  /** Refuses a private address that is written out. A name can only be judged when connecting. */
  check(hostname: string, port: string): void {
    const host = hostname.replace(/^\[|\]$/g, '');
    if (isIP(host) && !this.#permits(host, host, port)) throw new PrivateAddressError(host);
  }

  /** Judges the very addresses that the socket will use, so a name cannot change its answer in between. */
  lookupFor(port: string): LookupFunction {
    return (host, options, callback) =>
      lookup(host, { ...options, all: true }, (error, addresses) => {
        const usable = addresses?.filter(({ address }) => this.#permits(host, address, port)) ?? [];
        if (error || usable.length === 0) callback(error ?? new PrivateAddressError(host), []);
        else if (options.all) callback(null, usable);
        else callback(null, usable[0]!.address, usable[0]!.family);
      });
  }

  /** For a request's field that holds a tenant's URL. */
  readonly url: z.ZodType<string> = z
    .url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL', abort: true })
    .max(2000)
    .superRefine((text, context) => {
      const url = new URL(text);
      if (url.username || url.password) context.addIssue('must not hold a password; send it in a header');
      try {
        this.check(url.hostname, portOf(url));
      } catch (error) {
        context.addIssue((error as Error).message);
      }
    });

  #permits(host: string, address: string, port: string): boolean {
    return (
      isPublic(address) ||
      [host, address].some((name) => this.#allowed.has(name) || this.#allowed.has(`${name}:${port}`))
    );
  }
}

export const portOf = ({ port, protocol }: { port: string; protocol: string }): string =>
  port || (protocol === 'https:' ? '443' : '80');
