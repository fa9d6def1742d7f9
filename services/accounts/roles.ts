import type { Caller, Scope } from '../base/http/caller.ts';

export const ROLES = ['operator', 'manager', 'viewer', 'dealer'] as const;
export type Role = (typeof ROLES)[number];

export const scopeOf: Record<Role, Scope> = {
  operator: 'admin',
  manager: 'tenant',
  viewer: 'read',
  dealer: 'read',
};

/** A send key has none: it may read nothing. */
export const roleOf = ({ scope, dealer }: Caller): Role | undefined =>
  dealer ? 'dealer' : ROLES.find((role) => scopeOf[role] === scope);
