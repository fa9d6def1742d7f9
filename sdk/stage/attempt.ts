import { describeError, OutageError, PermanentError, RetryAfterError } from '../errors.ts';
import { MAX_DELAY_MS, retryDelay } from './backoff.ts';
import { Call, type CallServices, type Pending } from './call.ts';
import type { Received } from './define.ts';
import type { Entry, Lane } from './entry.ts';
import type { Journal } from './journal.ts';
import type { StageMeters } from './meters.ts';
import type { Scheduler } from './scheduler.ts';

export interface AttemptServices extends CallServices {
  journal: Journal;
  scheduler: Scheduler;
  meters: StageMeters;
  calls: Set<Call>;
  isOutage(error: unknown): boolean;
}

const MAX_ERROR_LENGTH = 1000;

/** Takes some entries through their handler once, to one of three ends each: handled, waiting or dead. */
export class Attempt {
  readonly #services: AttemptServices;
  /** Lanes in which something now waits, so that nothing behind it may finish. */
  #blocked?: Set<Lane>;
  #deadLetters?: Promise<void>[];
  /** Set when a dependency is down. What is unfinished then has spent no attempt. */
  outage?: string;

  constructor(services: AttemptServices) {
    this.#services = services;
  }

  /** Rejects only if a dead letter cannot be written. */
  run(entries: Entry[]): Pending {
    const { gate } = this.#services.stage;
    if (!gate) return this.#run(entries);
    const admitted = gate.enter(entries);
    const pending =
      admitted instanceof Promise
        ? admitted.then(
            (some) => this.#admit(entries, some),
            (error: unknown) => void (this.outage = describeError(error)),
          )
        : this.#admit(entries, admitted);
    if (pending) return pending.finally(() => gate.leave(entries));
    return void gate.leave(entries);
  }

  #admit(entries: Entry[], admitted: readonly Received<unknown>[]): Pending {
    if (admitted.length === entries.length) return this.#run(entries);
    const kept = new Set(admitted);
    for (const entry of entries) if (!kept.has(entry)) this.#finish(entry);
    return this.#run(entries.filter((entry) => kept.has(entry)));
  }

  #finish(entry: Entry): void {
    entry.finished = true;
    this.#services.journal.release(entry);
    this.#services.meters.handled++;
  }

  #run(entries: Entry[]): Pending {
    const handling = entries.every(({ source, record }) => source.decoder.knows(record))
      ? this.#handle(entries)
      : this.#learnSchemas(entries).then(() => this.#handle(entries));
    const buried = (): Pending => this.#deadLetters && Promise.all(this.#deadLetters);
    return handling ? handling.then(buried) : buried();
  }

  async #learnSchemas(entries: Entry[]): Promise<void> {
    try {
      for (const { source, record } of entries) await source.decoder.prepare(record);
    } catch (error) {
      this.outage = describeError(error);
    }
  }

  #handle(given: Entry[]): Pending {
    if (this.outage) return undefined;
    const { stage, calls, meters } = this.#services;
    const entries = given.filter(
      (entry) => !this.#blocked?.has(entry.lane) && (stage.lazy || this.#decode(entry)),
    );
    if (entries.length === 0) return undefined;

    const call = new Call(this.#services, entries);
    const startedAt = performance.now();
    const end = (thrown?: [unknown]): Pending => {
      calls.delete(call);
      meters.observeHandler(performance.now() - startedAt);
      return this.#judge(entries, call, thrown);
    };
    let running: Pending;
    try {
      running = call.run();
    } catch (error) {
      return end([error]);
    }
    if (!running) return end();
    calls.add(call);
    return running.then(
      () => end(),
      (error) => end([error]),
    );
  }

  #judge(entries: Entry[], call: Call, thrown?: [unknown]): Pending {
    // A lazy stage meets a record that cannot be decoded only inside its handler, and only if that reads it.
    const sound = this.#services.stage.lazy
      ? entries.filter((entry) => (entry.sound ?? !thrown) || this.#decode(entry))
      : entries;
    if (!thrown) return void this.#conclude(sound, call);
    if (sound.length < entries.length) return this.#handle(sound);
    if (entries.length === 1 || this.#isOutage(thrown[0])) return void this.#fail(entries[0]!, thrown[0]);
    return this.#halve(entries);
  }

  /** Finds a batch's bad events, and lets the others through. */
  async #halve(entries: Entry[]): Promise<void> {
    const half = entries.length >> 1;
    await this.#handle(entries.slice(0, half));
    await this.#handle(entries.slice(half));
  }

  /** Decoded anew for each try, so that a handler's changes to an event never carry over. */
  #decode(entry: Entry): boolean {
    try {
      const event = entry.read();
      if (!this.#services.stage.lazy) entry.kept = event;
      return true;
    } catch (error) {
      this.#bury(entry, error);
      return false;
    }
  }

  #conclude(entries: Entry[], { failures }: Call): void {
    const { log } = this.#services;
    for (const entry of entries) {
      if (this.#blocked?.has(entry.lane)) continue;
      if (failures?.has(entry)) this.#fail(entry, failures.get(entry));
      // Its usable parts are handled, and the dead letter keeps the rest from vanishing unseen.
      else if (entry.flaw) this.#bury(entry, `A part was left out: ${entry.flaw}`);
      else {
        this.#finish(entry);
        if (entry.record.headers.length > 0) log.debug(whereabouts(entry), 'handled');
      }
    }
  }

  #fail(entry: Entry, thrown: unknown): void {
    const { stage, journal, scheduler, meters, log } = this.#services;
    const outage = this.#isOutage(thrown);
    if (!outage && (thrown instanceof PermanentError || entry.attempt >= stage.attempts)) {
      return this.#bury(entry, thrown);
    }
    (this.#blocked ??= new Set()).add(entry.lane);
    const error = describeError(thrown).slice(0, MAX_ERROR_LENGTH);
    if (outage) {
      this.outage = error;
      return;
    }

    const asked = thrown instanceof RetryAfterError && thrown.afterMs >= 0 ? thrown.afterMs : undefined;
    const delay = Math.min(MAX_DELAY_MS, asked ?? retryDelay(entry.attempt, stage.retryUnitMs));
    meters.warn(log, { ...whereabouts(entry), error, delay }, 'will retry');
    meters.retried++;
    entry.kept = undefined;
    journal.keep(entry, { attempts: entry.attempt, dueAt: Date.now() + delay, error, failedAt: Date.now() });
    scheduler.hold(entry.lane);
  }

  #bury(entry: Entry, thrown: unknown): void {
    const { journal, meters, log } = this.#services;
    const error = describeError(thrown).slice(0, MAX_ERROR_LENGTH);
    meters.warn(log, { ...whereabouts(entry), error }, 'dead-lettered');
    const written = journal.deadLetter(entry, error).then(() => {
      entry.finished = true;
      journal.release(entry);
      meters.deadLettered++;
    });
    written.catch(() => {}); // `run` awaits it, but perhaps only after a slow handler.
    (this.#deadLetters ??= []).push(written);
  }

  #isOutage(thrown: unknown): boolean {
    try {
      return thrown instanceof OutageError || this.#services.isOutage(thrown);
    } catch {
      return false; // A user's test may trip over a thrown null, which must not end the session.
    }
  }
}

const whereabouts = ({ topic, partition, offset, attempt, traceparent }: Entry): object => ({
  topic,
  partition,
  offset,
  attempt,
  traceparent,
});
