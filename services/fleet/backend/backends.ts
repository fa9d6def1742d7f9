import type { Collection, Db } from 'mongodb';

export const GROUP = 'backend-sync';

/** How long the stage goes by its list of the tenants that have a backend. */
export const LIST_TRUSTED_MS = 1000;

/** A request's body, stored before it is first sent, so that a repeat has the same key and bytes. */
export interface Batch {
  id: string;
  body: string;
  count: number;
  madeAt: Date;
  /** The bucket that had more pending slots than there was room for. */
  cut?: string;
}

export interface Backend {
  /** The tenant's id. */
  _id: string;
  /** A removed backend's record stays for a while, without its settings: a request may still be open. */
  active: boolean;
  removedAt?: Date;
  url: string;
  /** These two are sealed. */
  headers: string;
  secret: string;
  intervalSeconds: number;
  batchSize: number;
  timeoutSeconds: number;

  /** Raised by all that could make a request wrong which was prepared before it. */
  revision: number;
  /** Raised when the tenant asks for a run, so that one which ends meanwhile does not put it off. */
  asked: number;
  dueAt: Date;
  /** From `Retry-After`. */
  notBefore?: Date;
  /** Set while the windows have yet to be marked as pending, to a new value each time. */
  load?: string;
  batch?: Batch;
  /** The request that may be open at the backend. No other starts before `until`. */
  open?: { id: string; until: Date };
  /** The size limit after a 413. */
  shrunk?: { size: number; until: Date };

  failing?: { since: Date; count: number; told?: boolean };
  lastError?: { at: Date; status?: number; message: string };
  confirmedAt?: Date;
  /** The pending slots at the last count, while they are many. */
  counted?: number;
  sent?: number;
  dropped?: number;
}

export const backendsOf = (db: Db): Collection<Backend> => db.collection('backends');
