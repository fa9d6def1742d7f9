import { randomUUID } from 'node:crypto';
import type { Db } from 'mongodb';

export const LEASE_MS = 10_000;

export interface Leases {
  /** Takes or renews those that it can, and gives the names of all that this process holds. */
  claim(): Promise<string[]>;
  release(name: string): Promise<unknown>;
}

/** One process's claims on named work. They share their requests, or they would keep an idle process busy. */
export function leasesOn(db: Db, names: string[]): Leases {
  const leases = db.collection<{ _id: string; owner: string; until: Date }>('leases');
  const owner = randomUUID();
  // By MongoDB's clock, so that the machines' own need not agree.
  const free = { $or: [{ $eq: ['$owner', owner] }, { $lt: ['$until', '$$NOW'] }] };
  const ifFree = (value: unknown, otherwise: string): object => ({ $cond: [free, value, otherwise] });
  const update = [
    { $set: { owner: ifFree(owner, '$owner'), until: ifFree({ $add: ['$$NOW', LEASE_MS] }, '$until') } },
  ];
  return {
    async claim() {
      const claims = names.map((_id) => ({ updateOne: { filter: { _id }, update, upsert: true } }));
      await leases.bulkWrite(claims, { ordered: false });
      return leases.distinct('_id', { _id: { $in: names }, owner });
    },
    release: (_id) => leases.deleteOne({ _id, owner }),
  };
}
