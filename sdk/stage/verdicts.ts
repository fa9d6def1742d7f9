import type { Logger } from 'pino';
import { describeError, OutageError, PermanentError, RetryAfterError } from '../errors.ts';
import { MAX_DELAY_MS, retryDelay } from './backoff.ts';
import type { Call, Pending } from './call.ts';
import type { Stage } from './define.ts';
import type { Entry, Lane } from './entry.ts';
import type { Journal } from './journal.ts';
import type { StageMeters } from './meters.ts';
import type { Scheduler } from './scheduler.ts';

export interface VerdictServices {
  stage: Stage;
  journal: Journal;
  scheduler: Scheduler;
  meters: StageMeters;
  log: Logger;
  isOutage(error: unknown): boolean | string;
}

const MAX_ERROR_LENGTH = 1000;

/** Brings the entries of one attempt to one of three ends each: handled, waiting or dead. */
export class Verdicts {
  readonly #services: VerdictServices;
  /** Lanes in which something now waits, so that nothing behind it may finish. */
  #blocked?: Set<Lane>;
  #deadLetters?: Promise<void>[];
  /** Set when a dependency is down. What is unfinished then has spent no attempt. */
  outage?: string;

  constructor(services: VerdictServices) {
    this.#services = services;
  }

  blocks({ lane }: Entry): boolean {
    return this.#blocked?.has(lane) ?? false;
  }

  /** For the entries of a call that did not throw. */
  conclude(entries: Entry[], failures: Call['failures']): void {
    for (const entry of entries) {
      if (this.blocks(entry)) continue;
      if (failures?.has(entry)) this.fail(entry, failures.get(entry));
      // Its usable parts are handled, and the dead letter keeps the rest from vanishing unseen.
      else if (entry.flaw) this.bury(entry, `A part was left out: ${entry.flaw}`);
      else {
        this.finish(entry);
        if (entry.record.headers.length > 0) this.#services.log.debug(whereabouts(entry), 'handled');
      }
    }
  }

  finish(entry: Entry): void {
    this.#release(entry);
    this.#services.meters.handled++;
  }

  fail(entry: Entry, thrown: unknown): void {
    const { stage, journal, scheduler, meters, log } = this.#services;
    const outage = this.isOutage(thrown);
    if (!outage && (thrown instanceof PermanentError || entry.attempt >= stage.attempts)) {
      return this.bury(entry, thrown);
    }
    (this.#blocked ??= new Set()).add(entry.lane);
    if (outage) return this.noteOutage(thrown);

    const error = describeError(thrown).slice(0, MAX_ERROR_LENGTH);
    const asked = thrown instanceof RetryAfterError && thrown.afterMs >= 0 ? thrown.afterMs : undefined;
    const delay = Math.min(MAX_DELAY_MS, asked ?? retryDelay(entry.attempt, stage.retryUnitMs));
    meters.warn(log, { ...whereabouts(entry), error, delay }, 'will retry');
    meters.retried++;
    entry.kept = undefined;
    journal.keep(entry, { attempts: entry.attempt, dueAt: Date.now() + delay, error, failedAt: Date.now() });
    scheduler.hold(entry.lane);
  }

  noteOutage(thrown: unknown): void {
    const name = this.isOutage(thrown);
    const error = describeError(thrown).slice(0, MAX_ERROR_LENGTH);
    this.outage = typeof name === 'string' ? `${name} is unavailable: ${error}` : error;
  }

  bury(entry: Entry, thrown: unknown): void {
    const { journal, meters, log } = this.#services;
    const error = describeError(thrown).slice(0, MAX_ERROR_LENGTH);
    meters.warn(log, { ...whereabouts(entry), error }, 'dead-lettered');
    const written = journal.deadLetter(entry, error).then(() => {
      this.#release(entry);
      meters.deadLettered++;
    });
    written.catch(() => {}); // `buried` is awaited, but perhaps only after a slow handler.
    (this.#deadLetters ??= []).push(written);
  }

  /** Kafka's acknowledgement of the dead letters, if there are any. */
  buried(): Pending {
    return this.#deadLetters && Promise.all(this.#deadLetters);
  }

  isOutage(thrown: unknown): boolean | string {
    try {
      return thrown instanceof OutageError || this.#services.isOutage(thrown);
    } catch {
      return false; // A user's test may trip over a thrown null, which must not end the session.
    }
  }

  #release(entry: Entry): void {
    entry.finished = true;
    entry.kept = undefined; // A dead entry in the old heap would drag its event there too.
    this.#services.journal.release(entry);
  }
}

const whereabouts = ({ topic, partition, offset, attempt, traceparent }: Entry): object => ({
  topic,
  partition,
  offset,
  attempt,
  traceparent,
});
