import { z } from 'zod';
import { authorise, type Gate, managedTenant, tenantOf } from '../base/http/caller.ts';
import { found, HttpError } from '../base/http/problem.ts';
import { route, type Route } from '../base/http/route.ts';
import { clearable, email, givenId, idParams, pageOf, paging } from '../base/http/shapes.ts';
import { ROLES } from './roles.ts';
import type { SignIn } from './sign-in/index.ts';
import type { UserFields, Users } from './users.ts';

const user = z.object({
  id: z.string(),
  email: z.string(),
  role: z.enum(ROLES),
  tenant: z.string().optional(),
  dealer: z.string().optional(),
  createdAt: z.iso.datetime(),
});
const named = { tenant: z.string().optional() };
const fields = z.strictObject({
  email: email.toLowerCase(),
  role: z.enum(ROLES),
  dealer: clearable(givenId(128)).describe('For the role dealer: whose data the user sees.'),
});

const refused = (field: string, message: string): HttpError =>
  new HttpError(422, `${field}: ${message}`, { errors: [{ field, message }] });

function checked({ email, role, dealer }: z.infer<typeof fields>): UserFields {
  if (role === 'dealer' && !dealer) throw refused('dealer', "the role dealer needs a dealer's id");
  if (role !== 'dealer' && dealer) throw refused('dealer', 'only the role dealer is limited to a dealer');
  return { email, role, dealer: dealer ?? undefined };
}

export const userRoutes = (users: Users, signIn: SignIn, gate: Gate): Route[] => [
  route({
    method: 'POST',
    path: '/v1/users',
    summary: 'Add a user, and mail an invitation',
    access: 'keys',
    query: z.object(named),
    body: fields,
    status: 201,
    answer: user.extend({ invited: z.boolean().describe('Whether a mail server took the invitation.') }),
    idempotent: 'stored',
    async handle({ caller, query, body }) {
      const isOperator = body.role === 'operator';
      if (isOperator) authorise({ access: 'admin' }, caller);
      if (isOperator && query.tenant) throw refused('role', 'an operator belongs to no tenant');
      const tenant = isOperator ? undefined : await tenantOf(caller, query.tenant, gate);
      const created = await users.create(checked(body), tenant);
      return { ...created, invited: await signIn.invite(created) };
    },
  }),
  route({
    method: 'GET',
    path: '/v1/users',
    summary: 'List the users',
    access: 'keys',
    query: z.object({ ...paging, ...named }),
    answer: pageOf(user),
    handle: async ({ caller, query }) => users.list(query, await managedTenant(caller, query.tenant, gate)),
  }),
  route({
    method: 'PATCH',
    path: '/v1/users/{id}',
    summary: "Change a user's email address, role or dealer",
    access: 'keys',
    params: idParams,
    body: fields.partial(),
    answer: user,
    async handle({ caller, params: { id }, body }) {
      const before = found(await users.find(id, caller.tenant), `user ${id}`);
      const { email = before.email, role = before.role } = body;
      const { dealer = role === 'dealer' ? before.dealer : undefined } = body;
      if ((role === 'operator') !== (before.role === 'operator'))
        throw refused('role', 'an operator belongs to no tenant, and others to one; add a new user instead');
      const changed = await users.change(before, checked({ email, role, dealer }));
      if (email !== before.email) await signIn.signOutEverywhere(before);
      return changed;
    },
  }),
  route({
    method: 'DELETE',
    path: '/v1/users/{id}',
    summary: 'Remove a user, whose access ends at once',
    access: 'keys',
    params: idParams,
    answer: user,
    async handle({ caller, params: { id } }) {
      const removed = found(await users.remove(id, caller.tenant), `user ${id}`);
      await signIn.signOutEverywhere(removed);
      return removed;
    },
  }),
];
