import { OutageError } from '../errors.ts';
import { Condition, endsWithin, probeDelay } from '../waiting.ts';
import { Attempt, type AttemptServices } from './attempt.ts';
import type { Entry } from './entry.ts';
import type { Unit } from './scheduler.ts';

interface Hooks {
  /** An outage began or ended. */
  changed(): void;
  broken(error: unknown): void;
}

const FILL_HOLES_MS = 2000;
const FINISH_RUNNING_MS = 20_000;

/** Anything before the furthest event that was started would keep that one from being committed. */
const isHole = ({ page, offset }: Entry): boolean => page !== undefined && offset <= page.ledger.startedUpTo;

/** Keeps a stage's handlers busy up to its concurrency, and probes with a single event during an outage. */
export class Pump {
  readonly #services: AttemptServices;
  readonly #hooks: Hooks;
  readonly #idle = new Condition();
  #mode: 'running' | 'draining' | 'stopped' = 'running';
  #running = 0;
  #scheduled = false;
  #failedProbes = 0;
  #probeTimer?: NodeJS.Timeout;
  /** What is down, while something is. */
  outage?: string;

  constructor(services: AttemptServices, hooks: Hooks) {
    this.#services = services;
    this.#hooks = hooks;
  }

  /** Waits for the end of the turn, so that all of a fetch can go into one batch. */
  wake(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.#fill();
    });
  }

  async drain(): Promise<void> {
    if (this.#mode === 'running') this.#mode = 'draining';
    const idle = (): Promise<void> => this.#idle.until(() => this.#running === 0);
    await endsWithin(FILL_HOLES_MS, idle());
    this.#mode = 'stopped';
    if (!this.outage) await endsWithin(FINISH_RUNNING_MS, idle());
    this.stop();
  }

  stop(): void {
    this.#mode = 'stopped';
    clearTimeout(this.#probeTimer);
    this.#services.scheduler.stopTimers();
    for (const call of this.#services.calls)
      call.abort(new OutageError('The stage is giving up its partitions.'));
  }

  #fill(): void {
    const { stage, scheduler } = this.#services;
    if (this.#mode === 'stopped' || this.#probeTimer) return;
    const [concurrency, size] = this.outage ? [1, 1] : [stage.concurrency, stage.batchSize];
    while (this.#running < concurrency) {
      const unit = scheduler.take(size, this.#mode === 'draining' ? isHole : undefined);
      if (!unit) return;
      void this.#run(unit);
    }
  }

  async #run(unit: Unit): Promise<void> {
    for (const { page, offset } of unit.entries) {
      if (page && offset > page.ledger.startedUpTo) page.ledger.startedUpTo = offset;
    }
    const probing = this.outage !== undefined;
    const attempt = new Attempt(this.#services);
    this.#running++;
    try {
      await attempt.run(unit.entries);
    } catch (error) {
      this.#hooks.broken(error);
    }
    this.#running--;
    // A probe that fails goes to the back, so that one event which only looks like an outage holds up no other.
    this.#services.scheduler.handBack(unit, attempt.outage !== undefined && !probing);
    if (attempt.outage) this.#pause(attempt.outage);
    else if (probing) this.#resume();
    this.#fill();
    this.#idle.notify();
  }

  #pause(outage: string): void {
    if (this.#probeTimer || this.#mode === 'stopped') return;
    if (!this.outage) this.#services.log.warn({ error: outage }, 'paused until a dependency is back');
    this.outage = outage;
    this.#hooks.changed();
    this.#probeTimer = setTimeout(() => {
      this.#probeTimer = undefined;
      this.#fill();
    }, probeDelay(this.#failedProbes++));
  }

  #resume(): void {
    this.#services.log.info('resumed');
    this.outage = undefined;
    this.#failedProbes = 0;
    this.#hooks.changed();
  }
}
