import type { Db } from 'mongodb';
import type { Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Client, KafkaProducer, Stage, Topic, WebhookInput } from '../../sdk/index.ts';
import type { ErasureWatch } from './erasure-watch.ts';
import type { Eraser } from './erasure.ts';
import type { AddressGuard } from './http/address-guard.ts';
import type { Caller } from './http/caller.ts';
import type { Outbound } from './http/outbound.ts';
import type { Route } from './http/route.ts';
import type { Parking } from './parking.ts';
import type { Secrets } from './secrets.ts';
import type { Environment, Settings } from './settings.ts';
import type { Task } from './tasks.ts';

/** What every job gets. */
export interface Platform {
  env: Environment;
  settings: Settings;
  /** Where users reach the API, without a slash at the end. */
  publicUrl: string;
  log: Logger;
  metrics: Registry;
  db: Db;
  client: Client;
  producer: KafkaProducer;
  secrets: Secrets;
  parking: Parking;
  erasures: ErasureWatch;
  /** Checks tenants' URLs, and makes requests to them. */
  guard: AddressGuard;
  outbound: Outbound;
}

export interface Tenant {
  id: string;
  name: string;
  email?: string;
  timezone: string;
}

export type FindTenant = (id: string) => Promise<Tenant | undefined>;

export interface Forwardable {
  tenant: string;
  type: string;
  /** The dealer or truck. */
  about: string;
  /** The lead's or fleet event's id, unique in the tenant. */
  subject: string;
  payload: string;
  at: number;
}

/** Fixes an event's partners when first asked, and gives what the caller must emit to `webhooks`. */
export type Address = (event: Forwardable) => Promise<WebhookInput[]>;

/** Lets the SDK's HTTP producer send to a topic. */
export interface Entrance<Input = unknown> {
  topic: Topic<unknown, Input>;
  /** Gives the event to publish, or throws a `PermanentError`. The event is a caller's, and not yet checked. */
  admit(event: Input, caller: Caller): Input | Promise<Input>;
  /** Whether keys that are limited to one truck may use it. */
  forTrucks?: boolean;
}

/** One job's parts. Making it touches no server; `prepare` does. */
export interface Job extends Eraser {
  name: string;
  routes?: Route[];
  entrances?: Entrance[];
  stages?: Stage[];
  tasks?: Task[];
  /** Checks the stored format, and makes collections and indexes. */
  prepare?(): Promise<void>;
  /** Starts what runs beside the API, in processes that serve it. */
  serve?(): Promise<void>;
  close?(): unknown;
}

export type JobPart = Omit<Job, 'name'>;

/** One job from its parts, which are prepared in their order. */
export function jobOf(name: string, parts: JobPart[]): Job {
  const inTurn = (step: 'prepare' | 'serve' | 'close') => async (): Promise<void> => {
    for (const part of parts) await part[step]?.();
  };
  return {
    name,
    routes: parts.flatMap((part) => part.routes ?? []),
    entrances: parts.flatMap((part) => part.entrances ?? []),
    stages: parts.flatMap((part) => part.stages ?? []),
    tasks: parts.flatMap((part) => part.tasks ?? []),
    traces: parts.flatMap((part) => part.traces ?? []),
    linked: async (erasure) =>
      (await Promise.all(parts.map(async (part) => (await part.linked?.(erasure)) ?? []))).flat(),
    async cutOff(erasure) {
      for (const part of parts) await part.cutOff?.(erasure);
    },
    async erase(erasure) {
      for (const part of parts) await part.erase?.(erasure);
    },
    prepare: inTurn('prepare'),
    serve: inTurn('serve'),
    close: inTurn('close'),
  };
}
