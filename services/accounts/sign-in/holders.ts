import type { Caller } from '../../base/http/caller.ts';
import { derivedId } from '../../base/ids.ts';
import type { Platform } from '../../base/job.ts';
import type { Keys } from '../keys.ts';
import { scopeOf } from '../roles.ts';
import type { User, Users } from '../users.ts';

/** Whose a link or a session is. It holds no rights: those are read anew at each use. */
export interface Holder {
  kind: 'admin-key' | 'key' | 'user' | 'dealer';
  id: string;
  tenant?: string;
  /** A fingerprint of the email address or admin key that let the holder in. When that changes, access ends. */
  mark?: string;
}

export interface DealerDirectory {
  findDealer: (tenant: string, id: string) => Promise<{ email?: string } | undefined>;
  dealersWithEmail: (email: string) => Promise<{ tenant: string; id: string }[]>;
}

export interface Holders {
  ofKey(caller: Caller): Holder;
  ofUser(user: User): Holder;
  withEmail(email: string): Promise<Holder[]>;
  /** What the holder may do now, read from MongoDB and never from a cache. */
  callerOf(holder: Holder): Promise<Caller | undefined>;
}

export function createHolders(
  { secrets, settings }: Platform,
  keys: Keys,
  users: Users,
  dealers: DealerDirectory,
): Holders {
  const markOf = (text: string): string => secrets.sign(`holder ${text}`);
  const adminMark = markOf(settings.MILEPOST_ADMIN_KEY);
  const ofUser = ({ id, tenant, email }: User): Holder => ({ kind: 'user', id, tenant, mark: markOf(email) });

  return {
    ofKey: ({ id, tenant }) =>
      id === keys.admin.id ? { kind: 'admin-key', id, mark: adminMark } : { kind: 'key', id, tenant },
    ofUser,
    async withEmail(email) {
      const [own, asDealer] = await Promise.all([users.withEmail(email), dealers.dealersWithEmail(email)]);
      const mark = markOf(email);
      return [
        ...own.map(ofUser),
        ...asDealer
          .filter(({ tenant, id }) => !own.some((user) => user.tenant === tenant && user.dealer === id))
          .map(({ tenant, id }): Holder => ({ kind: 'dealer', id, tenant, mark })),
      ];
    },
    async callerOf({ kind, id, tenant, mark }) {
      switch (kind) {
        case 'admin-key':
          return mark === adminMark ? keys.admin : undefined;
        case 'key':
          return keys.unrevoked(id);
        case 'user': {
          const user = await users.find(id);
          if (!user || markOf(user.email) !== mark) return undefined;
          return { id, name: user.email, scope: scopeOf[user.role], tenant, dealer: user.dealer };
        }
        case 'dealer': {
          const email = (await dealers.findDealer(tenant!, id))?.email;
          if (!email || markOf(email) !== mark) return undefined;
          return { id: derivedId('dealer', tenant!, id), name: email, scope: 'read', tenant, dealer: id };
        }
      }
    },
  };
}
