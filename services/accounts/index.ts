import type { Caller, Gate } from '../base/http/caller.ts';
import { keyRates } from '../base/http/key-rates.ts';
import { type FindTenant, type Job, jobOf, type JobPart, type Platform } from '../base/job.ts';
import { Keys } from './keys.ts';
import { keyRoutes, tenantRoutes } from './routes.ts';
import type { DealerDirectory } from './sign-in/holders.ts';
import { createSignIn } from './sign-in/index.ts';
import type { SendMail } from './sign-in/mail.ts';
import { Tenants } from './tenants.ts';
import { userRoutes } from './user-routes.ts';
import { Users } from './users.ts';

export interface Accounts extends Job {
  gate: Gate;
  findTenant: FindTenant;
  callerOf: (key: string) => Promise<Caller | undefined>;
  createKey: Keys['create'];
}

export function createAccounts(
  platform: Platform,
  neighbours: DealerDirectory & { sendMail: SendMail },
): Accounts {
  const { db, settings } = platform;
  const tenants = new Tenants(db);
  const keys = new Keys(db, settings.MILEPOST_ADMIN_KEY);
  const users = new Users(db);
  const signIn = createSignIn(platform, { ...neighbours, keys, users, findTenant: tenants.find });
  const gate: Gate = {
    identify(request) {
      const { authorization = '' } = request.headers;
      // Any other scheme may be a proxy's own login, in front of the console.
      if (!/^Bearer /i.test(authorization)) return signIn.callerOf(request);
      return keys.callerOf(authorization.slice('Bearer '.length).trim());
    },
    count: keyRates(settings.MILEPOST_RATE_LIMIT),
    tenantId: (nameOrId) => tenants.idOf(nameOrId),
  };

  async function eraseTenant(tenant: string): Promise<void> {
    await keys.erase(tenant);
    await users.erase(tenant);
    await signIn.endAllOf(tenant);
    await tenants.erase(tenant);
  }

  const accounts: JobPart = {
    routes: [...tenantRoutes(tenants, keys), ...keyRoutes(keys, gate), ...userRoutes(users, signIn, gate)],
    async prepare() {
      await Promise.all([tenants.prepare(), keys.prepare(), users.prepare()]);
    },
    serve: () => keys.preload(),
    async cutOff({ tenant, kind, who }) {
      if (kind === 'truck') await keys.erase(tenant, who);
      if (kind === 'tenant') await eraseTenant(tenant);
    },
    // Again, for a key or user that was being made meanwhile.
    erase: async ({ tenant, kind }) => kind === 'tenant' && eraseTenant(tenant),
  };

  return {
    ...jobOf('accounts', [accounts, signIn]),
    // Without a list, `milepost run` does not offer it as workers.
    stages: undefined,
    gate,
    findTenant: tenants.find,
    callerOf: (key) => keys.callerOf(key),
    createKey: (grant) => keys.create(grant),
  };
}
