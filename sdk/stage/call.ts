import type { Logger } from 'pino';
import type { Topic } from '../../schemas/topic.ts';
import { AccessDeniedError, InvalidEventError, MilepostError, OutageError } from '../errors.ts';
import type { Codec } from '../kafka/codec.ts';
import type { OutgoingRecord } from '../kafka/record.ts';
import type { Writer } from '../kafka/writer.ts';
import { MAX_DELAY_MS } from './backoff.ts';
import type { BatchContext, EventContext, Received, Stage } from './define.ts';
import type { Entry } from './entry.ts';

export interface CallServices {
  stage: Stage;
  codec: Codec;
  writer: Writer;
  log: Logger;
}

/** Work that goes on, or nothing if it is done already. */
export type Pending = Promise<unknown> | undefined;

interface Emitted {
  topic: Topic;
  event: unknown;
  traceparent?: string;
}

/** One call of a handler, and the context that it gets. Its tools are made on use: most calls need none. */
export class Call implements EventContext<unknown>, BatchContext<unknown> {
  readonly #services: CallServices;
  readonly entries: Entry[];
  readonly startedAt = performance.now();
  #controller?: AbortController;
  #emitted?: Emitted[];
  #flushing = 0;
  #reject?: (error: Error) => void;
  #abortedBy?: Error;
  timedOut = false;
  /** What a batch handler failed by itself. */
  failures?: Map<Received<unknown>, unknown>;

  constructor(services: CallServices, entries: Entry[]) {
    this.#services = services;
    this.entries = entries;
  }

  /** A handler that neither waits nor emits costs no promise and no timer. */
  run(): Pending {
    const { stage } = this.#services;
    const result = stage.handle
      ? stage.handle(this.received.event, this)
      : stage.handleBatch([...this.entries], this);
    return typeof result === 'object' || this.#emitted ? this.#finish(result) : undefined;
  }

  /** Settles when the handler does, or at the timeout even if the handler never returns. */
  async #finish(result: unknown): Promise<void> {
    const timer = setTimeout(timeOut, Math.min(this.#services.stage.timeoutMs, MAX_DELAY_MS), this);
    try {
      await new Promise((resolve, reject) => {
        this.#reject = reject;
        Promise.resolve(result).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
    }
    if (this.#emitted) await this.#flush();
  }

  timeOut(): void {
    this.timedOut = true;
    // Waiting for Kafka is not the event's fault.
    this.abort(
      this.#flushing > 0
        ? new OutageError('Kafka does not acknowledge what the handler emits.')
        : new MilepostError(`The handler took longer than ${this.#services.stage.timeoutMs} ms.`),
    );
  }

  abort(reason: Error): void {
    this.#abortedBy ??= reason;
    this.#reject?.(reason);
    this.#controller?.abort(reason);
  }

  get received(): Entry {
    return this.entries[0]!;
  }

  get lastAttempt(): boolean {
    return this.received.attempt >= this.#services.stage.attempts;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#abortedBy) this.#controller.abort(this.#abortedBy);
    return this.#controller.signal;
  }

  get log(): Logger {
    const { stage, log } = this.#services;
    const traceparent = stage.handle && this.received.traceparent;
    return traceparent ? log.child({ traceparent }) : log;
  }

  get emit(): EventContext<unknown>['emit'] {
    return (topic, event, cause = this.#services.stage.handle && this.received) => {
      (this.#emitted ??= []).push({ topic, event, traceparent: cause?.traceparent });
    };
  }

  get flush(): () => Promise<void> {
    return () => this.#flush();
  }

  get fail(): BatchContext<unknown>['fail'] {
    return (received, error) => void (this.failures ??= new Map()).set(received, error);
  }

  async #flush(): Promise<void> {
    if (this.#abortedBy) throw this.#abortedBy;
    const { stage, codec, writer } = this.#services;
    const emitted = this.#emitted ?? [];
    this.#emitted = undefined;
    this.#flushing++;
    try {
      const records: OutgoingRecord[] = [];
      for (const { topic, event, traceparent } of emitted) {
        if (stage.emits && !stage.emits.some(({ name }) => name === topic.name))
          throw new InvalidEventError(`Cannot emit to ${topic.name}: add it to the emits of ${stage.name}.`);
        const screened = topic.screen?.(event, Date.now()) ?? { event };
        if ('refusal' in screened)
          throw new InvalidEventError(`Cannot emit to ${topic.name}: ${screened.refusal}`);
        const encoder = codec.encoder(topic);
        records.push(
          (encoder instanceof Promise ? await encoder : encoder).encode(screened.event, traceparent),
        );
      }
      await writer.write(records);
    } catch (error) {
      // A password or a right that was taken away is no fault of this event.
      throw error instanceof AccessDeniedError ? new OutageError(error.message) : error;
    } finally {
      this.#flushing--;
    }
  }
}

const timeOut = (call: Call): void => call.timeOut();
