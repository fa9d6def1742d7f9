import type { Collection, Db } from 'mongodb';
import type { ErasureKind, Subject } from './erasure.ts';
import type { Secrets } from './secrets.ts';

/** It never expires, since it is what keeps a replay from bringing data back. */
export interface StoredErasure {
  _id: string;
  tenant: string;
  kind: ErasureKind;
  /** The id of the key or user that asked. */
  by: string;
  /** Its subjects' fingerprints. */
  marks: string[];
  /** Who it is and the subjects, until it is done. */
  sealed?: string;
  leads: number;
  /** Raised by each change that every process must know of before the next step. */
  revision: number;
  requestedAt: Date;
  cutOffAt?: Date;
  /** Fixed once no handler works on its subjects, so all that follows from an older event is older too. */
  at?: Date;
  doneAt?: Date;
}

/** A running process, with the open erasures that all its work heeds. */
export interface Witness {
  _id: string;
  seenAt: Date;
  heeds: string[];
}

/** A process that is silent for this long counts as gone. It starts no work well before then. */
export const WITNESS_GONE_MS = 15_000;

export const erasuresOf = (db: Db): Collection<StoredErasure> => db.collection('erasures');
export const witnessesOf = (db: Db): Collection<Witness> => db.collection('erasureWitnesses');

export const OPEN = { doneAt: { $exists: false } };

export const markOf = (secrets: Secrets, tenant: string, subject: Subject): string =>
  secrets.sign(`erased ${tenant}/${subject}`);

export const editionOf = ({ _id, revision }: Pick<StoredErasure, '_id' | 'revision'>): string =>
  `${_id}/${revision}`;

export async function isHeededByAll(db: Db, erasure: StoredErasure): Promise<boolean> {
  const running = { $gt: ['$seenAt', { $subtract: ['$$NOW', WITNESS_GONE_MS] }] };
  return !(await witnessesOf(db).findOne({ heeds: { $ne: editionOf(erasure) }, $expr: running }));
}

export async function prepareErasures(db: Db): Promise<void> {
  await witnessesOf(db).createIndex({ seenAt: 1 }, { expireAfterSeconds: 3600 });
  await erasuresOf(db).createIndexes([
    { key: { doneAt: 1 } },
    { key: { requestedAt: -1, _id: -1 } },
    { key: { tenant: 1, requestedAt: -1, _id: -1 } },
  ]);
}
