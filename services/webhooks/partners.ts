import type { Collection, Db } from 'mongodb';
import type { Platform } from '../base/job.ts';
import { Lookup } from '../base/lookup.ts';
import { webhookKey } from '../base/webhook-signing.ts';

export interface Partner {
  _id: string;
  tenant: string;
  name: string;
  url: string;
  events: string[];
  /** Without it, all dealers. */
  dealers?: string[];
  concurrency: number;
  /** These three are sealed. */
  secret?: string;
  former?: { secret: string; until: Date };
  headers?: string;
  createdAt: Date;
  pausedAt?: Date;
  downSince?: Date;
  /** The record stays, so that trails keep its name and late parkings are cleared. */
  deletedAt?: Date;
  /** The start of the outage or pause that the tenant has been told of. */
  toldOf?: Date;
  /** Raised when past failures no longer count, which closes its breaker in every process. */
  epoch: number;
  /** Set while the backlog task has work, and changed by each parking. */
  backlogMark?: string;
}

/** A partner with its secrets opened. */
export interface Destination extends Omit<Partner, 'headers'> {
  headers: Record<string, string>;
  keys: { key: Buffer; until: number }[];
}

export const partnersOf = (db: Db): Collection<Partner> => db.collection('partners');

export const live = { deletedAt: { $exists: false } };

export function destinations({ db, secrets }: Platform): Lookup<Destination> {
  const keyOf = (sealed: string): Buffer => webhookKey(secrets.open(sealed));
  return new Lookup(async (_id) => {
    const partner = await partnersOf(db).findOne({ _id }, { projection: { dealers: 0 } });
    if (!partner) return undefined;
    const { secret, former, headers } = partner;
    return {
      ...partner,
      headers: headers ? secrets.open<Record<string, string>>(headers) : {},
      keys: [
        ...(secret ? [{ key: keyOf(secret), until: Infinity }] : []),
        ...(former ? [{ key: keyOf(former.secret), until: former.until.getTime() }] : []),
      ],
    };
  });
}

export function stateOf({ pausedAt, downSince }: Partner): 'active' | 'paused' | 'down' {
  if (pausedAt) return 'paused';
  return downSince ? 'down' : 'active';
}
