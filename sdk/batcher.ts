import { BufferFullError, ClosedError, OutageError, RetryAfterError, SendTimeoutError } from './errors.ts';
import { Queue } from './queue.ts';
import { Condition, pause, probeDelay } from './waiting.ts';

export interface SendLimits {
  /** How long a send may take, retries included. Default: 30 s. */
  timeoutMs?: number;
  /** How much may wait to be sent. Default: 64 MB. */
  maxBufferBytes?: number;
}

/** Sends a batch. An item without an error is acknowledged; one with an outage is tried again. */
type Deliver<Item> = (items: Item[]) => Promise<(Error | undefined)[]>;

interface Pending<Item> {
  items: Item[];
  bytes: number;
  deadline: number;
  done: boolean;
  resolve(): void;
  reject(error: Error): void;
}

// Below the 1 MB that a Kafka topic takes in one batch by default.
export const MAX_BATCH_BYTES = 900_000;

export const mayPass = (error: unknown): boolean =>
  error instanceof OutageError || error instanceof RetryAfterError;

/** Merges calls that overlap. One batch is in flight at a time, which is what keeps their order. */
export class Batcher<Item> {
  readonly #deliver: Deliver<Item>;
  readonly #timeoutMs: number;
  readonly #maxBufferBytes: number;
  readonly #queue = new Queue<Pending<Item>>();
  readonly #idle = new Condition();
  readonly #aborted = new AbortController();
  #batch: Pending<Item>[] = [];
  #bufferedBytes = 0;
  #sending = false;
  #closed = false;
  #lastError?: Error;

  constructor(deliver: Deliver<Item>, { timeoutMs = 30_000, maxBufferBytes = 64 * 2 ** 20 }: SendLimits) {
    this.#deliver = deliver;
    this.#timeoutMs = timeoutMs;
    this.#maxBufferBytes = maxBufferBytes;
  }

  /** The items travel in one batch, so they should not be much over `MAX_BATCH_BYTES` together. */
  submit(items: Item[], bytes: number): Promise<void> {
    if (this.#closed) return Promise.reject(new ClosedError('The producer is closed.'));
    if (this.#bufferedBytes + bytes > this.#maxBufferBytes) {
      return Promise.reject(
        new BufferFullError('Too many events wait to be sent; await earlier sends first.'),
      );
    }
    this.#bufferedBytes += bytes;
    return new Promise((resolve, reject) => {
      this.#queue.push({
        items,
        bytes,
        deadline: Date.now() + this.#timeoutMs,
        done: false,
        resolve,
        reject,
      });
      if (!this.#sending) void this.#sendAll();
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#idle.until(() => this.#batch.every(({ done }) => done) && this.#queue.length === 0);
    this.#aborted.abort();
  }

  /** Closes without sending what waits. */
  abort(): void {
    this.#closed = true;
    this.#aborted.abort();
    this.#failUpTo(Infinity, new ClosedError('The producer was closed before the event was acknowledged.'));
  }

  async #sendAll(): Promise<void> {
    this.#sending = true;
    const deadlines = setInterval(() => this.#expire(), Math.min(250, this.#timeoutMs));
    let failures = 0;
    do {
      // Lets the callers of this turn of the event loop join the batch.
      await new Promise(setImmediate);
      const error = await this.#sendBatch();
      this.#lastError = error;
      failures = error ? failures + 1 : 0;
      this.#idle.notify();
      if (error) {
        await pause(
          error instanceof RetryAfterError ? error.afterMs : probeDelay(failures),
          this.#aborted.signal,
        );
      }
    } while (this.#batch.length + this.#queue.length > 0);
    clearInterval(deadlines);
    this.#sending = false;
  }

  /** What may pass later stays in the batch, ahead of newer calls. */
  async #sendBatch(): Promise<Error | undefined> {
    const batch = (this.#batch = this.#batch.filter(({ done }) => !done));
    let bytes = batch.reduce((sum, pending) => sum + pending.bytes, 0);
    for (let next = this.#queue.peek(); next; next = this.#queue.peek()) {
      if (batch.length > 0 && bytes + next.bytes > MAX_BATCH_BYTES) break;
      bytes += next.bytes;
      batch.push(next);
      this.#queue.shift();
    }
    if (batch.length === 0) return undefined;

    const items: Item[] = [];
    for (const pending of batch) for (const item of pending.items) items.push(item);
    const errors = await this.#deliver(items).catch((error: Error) => items.map(() => error));

    let passing: Error | undefined;
    let index = 0;
    for (const pending of batch) {
      const outcomes = errors.slice(index, (index += pending.items.length));
      const error = outcomes.find(Boolean);
      if (error && mayPass(error)) {
        passing = error;
        pending.items = pending.items.filter((_item, position) => outcomes[position]);
      } else this.#finish(pending, error);
    }
    this.#batch = batch.filter(({ done }) => !done);
    return passing;
  }

  #expire(): void {
    const reason = this.#lastError?.message ?? 'no answer';
    const message = `The event was not acknowledged within ${this.#timeoutMs} ms: ${reason}`;
    this.#failUpTo(Date.now(), new SendTimeoutError(message, { cause: this.#lastError }));
  }

  #failUpTo(deadline: number, error: Error): void {
    for (const pending of this.#batch) if (pending.deadline <= deadline) this.#finish(pending, error);
    while (this.#queue.length > 0 && this.#queue.peek()!.deadline <= deadline) {
      this.#finish(this.#queue.shift()!, error);
    }
    this.#idle.notify();
  }

  #finish(pending: Pending<Item>, error?: Error): void {
    if (pending.done) return;
    pending.done = true;
    this.#bufferedBytes -= pending.bytes;
    if (error) pending.reject(error);
    else pending.resolve();
  }
}
