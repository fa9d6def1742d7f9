import type { Collection, Db } from 'mongodb';
import type { AdMapping } from './ad-fields.ts';

export interface Credentials {
  clientSecret: string;
  refreshToken?: string;
  accessToken?: string;
  renewAt?: number;
}

/** A tenant's way into its marketplace's API. */
export interface Account {
  /** The tenant's id. */
  _id: string;
  /** Changes with the settings, and so ends what was cached under the old ones. */
  version: string;
  apiUrl: string;
  tokenUrl: string;
  clientId: string;
  scope?: string;
  requestsPerSecond: number;
  patienceSeconds: number;
  mapping: AdMapping;
  /** The `Credentials`. */
  sealed: string;
  /** Until then, one process is getting a token. */
  renewingUntil?: Date;
  lastFailure?: { at: Date; reason: string };
}

export const accountsOf = (db: Db): Collection<Account> => db.collection('marketplaces');

export const rateName = (tenant: string): string => `marketplace/${tenant}`;
