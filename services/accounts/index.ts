import { claimFormat } from '../base/formats.ts';
import type { Caller, Gate } from '../base/http/caller.ts';
import type { FindTenant, Job, Platform } from '../base/job.ts';
import { Keys } from './keys.ts';
import { keyRoutes, tenantRoutes } from './routes.ts';
import { Tenants } from './tenants.ts';

export interface Accounts extends Job {
  gate: Gate;
  findTenant: FindTenant;
  callerOf: (key: string) => Promise<Caller | undefined>;
}

export function createAccounts({ db, settings, secrets }: Platform): Accounts {
  const tenants = new Tenants(db);
  const keys = new Keys(db, settings.MILEPOST_ADMIN_KEY);
  const gate: Gate = {
    async identify({ headers }) {
      const key = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
      return key ? keys.callerOf(key) : undefined;
    },
    tenantId: (nameOrId) => tenants.idOf(nameOrId),
  };

  return {
    name: 'accounts',
    gate,
    findTenant: tenants.find,
    callerOf: (key) => keys.callerOf(key),
    routes: [...tenantRoutes(tenants, keys), ...keyRoutes(keys, gate)],
    async prepare() {
      // Under another secret, nothing that was encrypted could be read again.
      await claimFormat(db, 'accounts', 1, {
        'MILEPOST_SECRET (fingerprint)': secrets.sign('fingerprint').slice(0, 8),
      });
      await Promise.all([tenants.prepare(), keys.prepare()]);
    },
    serve: () => keys.preload(),
  };
}
