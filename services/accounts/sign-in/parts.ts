import type { IncomingMessage } from 'node:http';
import { clientAddresses } from '../../base/http/client-address.ts';
import { tooOften } from '../../base/http/problem.ts';
import type { FindTenant, Platform } from '../../base/job.ts';
import type { Keys } from '../keys.ts';
import type { Users } from '../users.ts';
import { type Allowance, Attempts } from './attempts.ts';
import { createHolders, type DealerDirectory, type Holders } from './holders.ts';
import { linkMailer, type SendMail } from './mail.ts';
import { Sessions } from './sessions.ts';
import { Tokens } from './tokens.ts';

export interface SignInNeeds extends DealerDirectory {
  keys: Keys;
  users: Users;
  findTenant: FindTenant;
  sendMail: SendMail;
}

export interface SignInParts extends SignInNeeds {
  publicUrl: string;
  holders: Holders;
  links: Tokens;
  sessions: Sessions;
  attempts: Attempts;
  mailLinks: ReturnType<typeof linkMailer>;
  /** Counts a request against its client's address, or throws a 429. Gives the function that takes it back. */
  limit: (allowance: Allowance, request: IncomingMessage) => Promise<() => Promise<void>>;
}

export function signInParts(platform: Platform, needs: SignInNeeds): SignInParts {
  const holders = createHolders(platform, needs.keys, needs.users, needs);
  const links = new Tokens(platform.db, 'signInLinks');
  const attempts = new Attempts(platform);
  const addressOf = clientAddresses(platform.settings.MILEPOST_TRUSTED_PROXIES);

  return {
    ...needs,
    publicUrl: platform.publicUrl,
    holders,
    links,
    attempts,
    sessions: new Sessions(platform, holders),
    mailLinks: linkMailer(platform, { ...needs, holders, links }),
    async limit(allowance, request) {
      const address = addressOf(request);
      const waitMs = await attempts.count(allowance, address);
      if (waitMs !== undefined) throw tooOften(`Too many ${allowance.name} from your network.`, waitMs);
      return () => attempts.takeBack(allowance, address);
    },
  };
}
