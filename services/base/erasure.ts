import type { Collection, Db } from 'mongodb';
import type { Topic } from '../../sdk/index.ts';
import { startingWith } from './mongo.ts';

export const ERASURE_KINDS = ['truck', 'recipient', 'buyer', 'tenant'] as const;
export type ErasureKind = (typeof ERASURE_KINDS)[number];

/** Whom or what data is about, within a tenant. A `lead` or an `address` is erased with its person. */
export type Subject = `${ErasureKind | 'lead' | 'address'}/${string}`;

export const WHOLE_TENANT: Subject = 'tenant/';

export const addressSubject = (address: string): Subject => `address/${address.trim().toLowerCase()}`;

export const idsOf = (subjects: Subject[], kind: ErasureKind | 'lead' | 'address'): string[] =>
  subjects.flatMap((subject) => (subject.startsWith(`${kind}/`) ? subject.slice(kind.length + 1) : []));

/** An erasure as the jobs get it. */
export interface Erasure {
  /** Also stands in for a truck's or recipient's id where a list or a count needs one. */
  id: string;
  tenant: string;
  kind: ErasureKind;
  /** The truck's, recipient's or tenant's id, or the buyer's email address or phone number. */
  who: string;
  subjects: Subject[];
  /** What arrived up to this time is erased. */
  at: Date;
}

export type ErasureRequest = Pick<Erasure, 'id' | 'tenant' | 'kind' | 'who'>;

/** A job's share of an erasure. Each step may be cut short and run again. */
export interface Eraser {
  /** Says whom the events of the topics that it owns are about. */
  traces?: Trace[];
  /** What else goes with the one who is erased, such as a buyer's leads. */
  linked?(erasure: ErasureRequest): Promise<Subject[]>;
  /** Before the request is answered: removes what is written through the API, and all that lets data in. */
  cutOff?(erasure: ErasureRequest): Promise<unknown>;
  /** Removes the rest. No handler works on its subjects meanwhile: their newer events wait. */
  erase?(erasure: Erasure): Promise<unknown>;
}

export interface Trace<Event = unknown> {
  topic: Topic<Event, never>;
  subjects(event: Event): Subject[];
  /** Where the record's key after `tenant/` says it all, which spares the decoding. */
  ofKey?(rest: string): Subject;
  /** Saves what others need of an event that a group passes over. `erased` has the erasures' ids. */
  passedOver?(event: Event, erased: Map<Subject, string>, group: string): Promise<unknown>;
}

export const trace = <Event>(definition: Trace<Event>): Trace => definition;

/** Collections by how a tenant's documents are found: its id is their id, starts their id, or is their `tenant`. */
export type Holdings = Partial<
  Record<'byId' | 'byPrefix' | 'byField', ((db: Db) => Pick<Collection, 'collectionName'>)[]>
>;

export async function deleteOfTenant(db: Db, tenant: string, holdings: Holdings): Promise<void> {
  const filters = {
    byId: { _id: tenant },
    byPrefix: { _id: startingWith(`${tenant}/`) },
    byField: { tenant },
  };
  for (const way of ['byPrefix', 'byField', 'byId'] as const) {
    for (const of of holdings[way] ?? [])
      await db.collection<{ _id: string }>(of(db).collectionName).deleteMany(filters[way]);
  }
}
