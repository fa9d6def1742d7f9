import type { IncomingMessage } from 'node:http';
import { HttpError } from './problem.ts';

export const SCOPES = ['admin', 'tenant', 'send', 'read'] as const;
export type Scope = (typeof SCOPES)[number];

export interface Caller {
  /** The key's or user's id, and a name for the records. */
  id: string;
  name: string;
  scope: Scope;
  /** The tenant's id; an admin has none. */
  tenant?: string;
  truck?: string;
  dealer?: string;
  /** Requests a second, where the key has a limit of its own. */
  rateLimit?: number;
}

/** `send`, `read` and `manage` act for one tenant. `keys` is `manage` where an admin need not name one. */
export type Access = 'public' | 'any' | 'send' | 'read' | 'manage' | 'keys' | 'admin';

export interface Rule {
  access: Access;
  /** Whether callers that are limited to one truck, or to one dealer, may come in. The route then keeps them to it. */
  forTrucks?: boolean;
  forDealers?: boolean;
}

export interface Gate {
  identify(request: IncomingMessage): Promise<Caller | undefined>;
  /** Counts a request, and throws a 429 when the caller is over its rate. */
  count(caller: Caller): void;
  /** A tenant's id from its id or name. */
  tenantId(nameOrId: string): Promise<string | undefined>;
}

const allowed: Record<Access, readonly Scope[]> = {
  public: SCOPES,
  any: SCOPES,
  send: ['admin', 'tenant', 'send'],
  read: ['admin', 'tenant', 'read'],
  manage: ['admin', 'tenant'],
  keys: ['admin', 'tenant'],
  admin: ['admin'],
};

export const isForTenant = (access: Access): boolean =>
  access === 'send' || access === 'read' || access === 'manage';

export const sameRights = (one: Caller, other?: Caller): boolean =>
  one.scope === other?.scope && one.dealer === other.dealer;

export function authorise({ access, forTrucks, forDealers }: Rule, caller: Caller | undefined): Caller {
  if (!caller) {
    const detail = 'Sign in, or send a valid key as "Authorization: Bearer KEY".';
    throw new HttpError(401, detail, {}, { 'www-authenticate': 'Bearer' });
  }
  if (!allowed[access].includes(caller.scope)) {
    throw new HttpError(
      403,
      `A key or user with scope ${caller.scope} may not do this; it takes ${allowed[access].join(' or ')}.`,
    );
  }
  if (access !== 'any' && ((caller.truck && !forTrucks) || (caller.dealer && !forDealers))) {
    throw new HttpError(
      403,
      `A key or user that is limited to one ${caller.truck ? 'truck' : 'dealer'} may not do this.`,
    );
  }
  return caller;
}

/** Whose keys or users a request is for. An admin who names no tenant works on all. */
export const managedTenant = (caller: Caller, named: unknown, gate: Gate): Promise<string> | undefined =>
  caller.scope === 'admin' && named === undefined ? undefined : tenantOf(caller, named, gate);

/** The tenant that a request is for: the caller's own, or the one that an admin names. */
export async function tenantOf(caller: Caller, named: unknown, gate: Gate): Promise<string> {
  if (named === undefined) {
    if (caller.tenant) return caller.tenant;
    throw new HttpError(400, 'An admin key acts for a tenant only when it names one: add ?tenant=NAME.');
  }
  const id = typeof named === 'string' ? await gate.tenantId(named) : undefined;
  if (caller.tenant && id !== caller.tenant)
    throw new HttpError(403, 'This key or user belongs to another tenant.');
  if (!id) throw new HttpError(404, `There is no tenant ${JSON.stringify(named)}.`);
  return id;
}
