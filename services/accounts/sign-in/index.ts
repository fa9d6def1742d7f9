import type { IncomingMessage } from 'node:http';
import type { Caller } from '../../base/http/caller.ts';
import type { JobPart, Platform } from '../../base/job.ts';
import type { User } from '../users.ts';
import { linkRoutes } from './link-routes.ts';
import { INVITED } from './mail.ts';
import { type SignInNeeds, signInParts } from './parts.ts';
import { sessionRoutes } from './session-routes.ts';

export interface SignIn extends JobPart {
  /** Who the request's cookie stands for. */
  callerOf(request: IncomingMessage): Promise<Caller | undefined>;
  /** Says whether the mail went. */
  invite(user: User): Promise<boolean>;
  signOutEverywhere(user: User): Promise<unknown>;
  endAllOf(tenant: string): Promise<unknown>;
}

export function createSignIn(platform: Platform, needs: SignInNeeds): SignIn {
  const parts = signInParts(platform, needs);
  const { holders, links, sessions, attempts, mailLinks } = parts;
  const stores = [links, sessions.tokens];
  const { routes = [], ...mailing } = linkRoutes(parts, platform.log);

  return {
    ...mailing,
    routes: [...sessionRoutes(parts), ...routes],
    async prepare() {
      await Promise.all([...stores, attempts].map((store) => store.prepare()));
    },
    callerOf: async (request) => (await sessions.of(request))?.caller,
    invite: (user) => mailLinks(user.email, [holders.ofUser(user)], INVITED),
    signOutEverywhere: (user) => Promise.all(stores.map((store) => store.endAllOf(holders.ofUser(user)))),
    endAllOf: (tenant) => Promise.all(stores.map((store) => store.erase(tenant))),
  };
}
