import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import type { Caller } from '../../base/http/caller.ts';
import { refuseCrossSite } from '../../base/http/cross-site.ts';
import { HttpError } from '../../base/http/problem.ts';
import { Reply } from '../../base/http/reply.ts';
import { route, type Route } from '../../base/http/route.ts';
import { type Role, roleOf, ROLES } from '../roles.ts';
import type { Allowance } from './attempts.ts';
import type { Holder } from './holders.ts';
import type { SignInParts } from './parts.ts';
import { hashOf } from './tokens.ts';

export const SMALL_BODY = { maxBodyBytes: 4096 };

const FAILURES: Allowance = { name: 'failed sign-ins', max: 20, withinMs: 60_000 };
const UNKNOWN_KEY = 'This key is unknown or revoked.';
const SPENT_LINK =
  'This link has been used or has expired. Ask for a new one by email, or as operator run "milepost link".';

const session = z.object({
  role: z.enum(ROLES),
  name: z.string(),
  tenant: z.object({ id: z.string(), name: z.string(), timezone: z.string() }).optional(),
  dealer: z.string().optional(),
});
const secret = z.string().trim().min(1).max(1000);
const proof = z.union(
  [z.strictObject({ key: secret }), z.strictObject({ token: secret })],
  'give either a key or the token of a link',
);

export function requireRole(caller: Caller): Role {
  const role = roleOf(caller);
  if (role) return role;
  throw new HttpError(403, 'A send key cannot sign in, since it may read nothing.');
}

export function sessionRoutes(parts: SignInParts): Route[] {
  const { publicUrl, keys, holders, links, sessions, findTenant, limit } = parts;

  async function describe(caller: Caller): Promise<z.infer<typeof session>> {
    const tenant = caller.tenant ? await findTenant(caller.tenant) : undefined;
    return session.parse({ role: requireRole(caller), name: caller.name, tenant, dealer: caller.dealer });
  }

  async function holderOf(given: z.infer<typeof proof>, from: IncomingMessage): Promise<Holder | undefined> {
    if ('key' in given) {
      const caller = await keys.callerOf(given.key);
      return caller && holders.ofKey(caller);
    }
    const link = await links.spend(given.token);
    if (link) return link.holder;
    // A second click, in the browser that the link signed in.
    const current = await sessions.of(from);
    return current?.openedBy === hashOf(given.token) ? current.holder : undefined;
  }

  const path = '/v1/session';
  return [
    route({
      method: 'POST',
      path,
      summary: "Sign in with a key or a link's token, which sets a cookie",
      access: 'public',
      body: proof,
      ...SMALL_BODY,
      answer: session,
      async handle({ body, incoming }) {
        refuseCrossSite(incoming, publicUrl);
        const succeeded = await limit(FAILURES, incoming);
        const holder = await holderOf(body, incoming);
        const caller = holder && (await holders.callerOf(holder));
        if (!caller) throw new HttpError(401, 'key' in body ? UNKNOWN_KEY : SPENT_LINK);
        await succeeded();
        const reply = Reply.json(200, await describe(caller));
        const link = 'token' in body ? body.token : undefined;
        reply.headers['set-cookie'] = await sessions.open(incoming, holder, link);
        return reply;
      },
    }),
    route({
      method: 'GET',
      path,
      summary: 'Say who is signed in',
      access: 'any',
      answer: session,
      handle: ({ caller }) => describe(caller),
    }),
    route({
      method: 'DELETE',
      path,
      summary: 'Sign out',
      access: 'public',
      async handle({ incoming }) {
        refuseCrossSite(incoming, publicUrl);
        return new Reply(204, '', { 'set-cookie': await sessions.close(incoming) });
      },
    }),
  ];
}
