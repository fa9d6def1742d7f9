import { OutageError } from '../errors.ts';
import { Condition, endsWithin, probeDelay } from '../waiting.ts';
import { Attempt, type AttemptServices } from './attempt.ts';
import type { Entry } from './entry.ts';

interface Hooks {
  /** An outage began or ended. */
  changed(): void;
  broken(error: unknown): void;
}

const TURN_MS = 50;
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
  #turnEndsAt?: number;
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
      this.#idle.notify();
    });
  }

  async drain(): Promise<void> {
    if (this.#mode === 'running') this.#mode = 'draining';
    const idle = (): Promise<void> => this.#idle.until(() => this.#running === 0 && !this.#scheduled);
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
    while (this.#mode !== 'stopped' && !this.#probeTimer) {
      if (this.#running >= (this.outage ? 1 : stage.concurrency)) return;
      if (this.#turnIsOver()) return this.wake();
      const size = this.outage ? 1 : stage.batchSize;
      const entries = scheduler.take(size, this.#mode === 'draining' ? isHole : undefined);
      if (!entries) return;
      this.#run(entries);
    }
  }

  /** Handlers that never wait would otherwise keep out heartbeats, commits and the process's other stages. */
  #turnIsOver(): boolean {
    if (this.#turnEndsAt === undefined) {
      this.#turnEndsAt = Date.now() + TURN_MS;
      setImmediate(() => (this.#turnEndsAt = undefined));
    }
    return Date.now() > this.#turnEndsAt;
  }

  #run(entries: Entry[]): void {
    for (const { page, offset } of entries) {
      if (page && offset > page.ledger.startedUpTo) page.ledger.startedUpTo = offset;
    }
    const probing = this.outage !== undefined;
    const attempt = new Attempt(this.#services, entries);
    const pending = attempt.run();
    if (!pending) return this.#handBack(entries, attempt, probing);

    const end = (): void => {
      this.#running--;
      this.#handBack(entries, attempt, probing);
      this.#fill();
      this.#idle.notify();
    };
    this.#running++;
    pending.then(end, (error) => {
      this.#hooks.broken(error);
      end();
    });
  }

  #handBack(entries: Entry[], { verdicts: { outage } }: Attempt, probing: boolean): void {
    // A probe that fails goes to the back, so that one event which only looks like an outage holds up no other.
    this.#services.scheduler.handBack(entries, outage !== undefined && !probing);
    if (outage) this.#pause(outage);
    else if (probing) this.#resume();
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
