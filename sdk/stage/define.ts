import type { Logger } from 'pino';
import { assertKafkaName, type Topic } from '../../schemas/topic.ts';
import type { Envelope } from './envelope.ts';

/** An event with where and when it arrived. */
export interface Received<Event> {
  readonly event: Event;
  readonly topic: string;
  readonly partition: number;
  readonly offset: number;
  readonly key: string | null;
  /** When Kafka stored it, in milliseconds. */
  readonly receivedAt: number;
  /** 1 the first time. */
  readonly attempt: number;
  readonly traceparent?: string;
  /** The original record, to keep somewhere and hand to `admin.requeue` later. */
  readonly envelope: Envelope;
}

interface Tools {
  /** Sent when the handler returns; the event counts as handled only once Kafka has acknowledged it. */
  readonly emit: <Input>(
    topic: Topic<unknown, Input>,
    event: NoInfer<Input>,
    cause?: Received<unknown>,
  ) => void;
  /** Sends what was emitted so far, for a handler that emits a great deal or must do so before a write. */
  readonly flush: () => Promise<void>;
  /** Aborts when the time is up or the partition is lost. */
  readonly signal: AbortSignal;
  readonly log: Logger;
}

export interface EventContext<Event> extends Tools {
  readonly received: Received<Event>;
  /** Whether a failure now makes a dead letter. */
  readonly lastAttempt: boolean;
}

export interface BatchContext<Event> extends Tools {
  /** Fails one event as if its handler had thrown. The rest of the batch goes on. */
  readonly fail: (received: Received<Event>, error: unknown) => void;
}

/** Stands before a stage's decoding and its handler. */
export interface StageGate {
  /** Gives the events that go on; the others count as handled. If it rejects, the stage pauses as for an outage. */
  enter(
    batch: readonly Received<unknown>[],
  ): readonly Received<unknown>[] | Promise<readonly Received<unknown>[]>;
  /** The try has ended, and Kafka has what it emitted. */
  leave(batch: readonly Received<unknown>[]): void;
}

export interface StageSettings {
  /** The topics that it may emit to. Default: any. */
  emits?: Topic<unknown, never>[];
  gate?: StageGate;
  /** `key`: events of one key are handled in order, also through retries. Default: `key`. */
  order: 'key' | 'none';
  /** Handlers at once in a process. Default: 64 events, or 2 batches. */
  concurrency: number;
  /** The most events in a batch. Default: 10,000. */
  batchSize: number;
  /**
   * Decodes an event each time `event` is read, and keeps none. A handler that goes once through a
   * large batch then needs a fraction of the memory, and half the time. An event that the handler
   * never reads is not decoded. Default: false.
   */
  lazy: boolean;
  /** The rest after a fetch that caught up: a stream then comes in fewer, larger pieces. Default: 0. */
  lingerMs: number;
  /** Default: 30 s. */
  timeoutMs: number;
  /** Tries before a dead letter, the first included. Default: 10. */
  attempts: number;
  /** Retries wait 1, 1, 2, 3, 5, 8… of these. Default: 1 s. */
  retryUnitMs: number;
  /** With this many events waiting for a retry, a process stops fetching. Default: 250,000. */
  maxWaiting: number;
  /** Where a new group starts. Default: `earliest`. */
  startAt: 'earliest' | 'latest' | Date;
}

type Handlers<Event> =
  | { handle(this: void, event: Event, context: EventContext<Event>): unknown; handleBatch?: undefined }
  | {
      handleBatch(this: void, batch: Received<Event>[], context: BatchContext<Event>): unknown;
      handle?: undefined;
    };

export type StageDefinition<Event> = Partial<StageSettings> &
  Handlers<Event> & {
    /** The consumer group. */
    name: string;
    /** With several topics, an earlier one is served first. */
    from: Topic<Event, never> | Topic<Event, never>[];
  };

export type Stage<Event = unknown> = StageSettings &
  Handlers<Event> & { name: string; from: Topic<Event, never>[] };

export function defineStage<Event>(definition: StageDefinition<Event>): Stage<Event> {
  const { name, handle, handleBatch } = definition;
  assertKafkaName('stage', name);
  if (!handle === !handleBatch) throw new TypeError(`Stage ${name} needs either handle or handleBatch.`);

  const stage: Stage<Event> = {
    ...definition,
    from: [definition.from].flat(),
    order: definition.order ?? 'key',
    concurrency: definition.concurrency ?? (handle ? 64 : 2),
    batchSize: handle ? 1 : (definition.batchSize ?? 10_000),
    lazy: !handle && (definition.lazy ?? false),
    lingerMs: definition.lingerMs ?? 0,
    timeoutMs: definition.timeoutMs ?? 30_000,
    attempts: definition.attempts ?? 10,
    retryUnitMs: definition.retryUnitMs ?? 1000,
    maxWaiting: definition.maxWaiting ?? 250_000,
    startAt: definition.startAt ?? 'earliest',
  };
  for (const setting of [
    'concurrency',
    'batchSize',
    'timeoutMs',
    'attempts',
    'retryUnitMs',
    'maxWaiting',
  ] as const) {
    if (!(stage[setting] >= 1)) throw new TypeError(`Stage ${name}: ${setting} must be 1 or more.`);
  }
  const { startAt, from } = stage;
  if (startAt instanceof Date ? Number.isNaN(startAt.getTime()) : !['earliest', 'latest'].includes(startAt)) {
    throw new TypeError(`Stage ${name}: startAt must be 'earliest', 'latest' or a valid Date.`);
  }
  if (from.length === 0 || from.some((topic) => !topic?.name)) {
    throw new TypeError(`Stage ${name}: from must be a topic, such as topics.locations, or a list of them.`);
  }
  return stage;
}
