import type { Roster } from '../roster.ts';
import { Call, type CallServices, type Pending } from './call.ts';
import type { Received } from './define.ts';
import type { Entry } from './entry.ts';
import { type VerdictServices, Verdicts } from './verdicts.ts';

export interface AttemptServices extends CallServices, VerdictServices {
  calls: Roster<Call>;
}

const hasKnownSchema = ({ source, record }: Entry): boolean => source.decoder.knows(record);

/** Takes some entries through their gate, their decoding and their handler, once. */
export class Attempt {
  readonly #services: AttemptServices;
  readonly #entries: Entry[];
  readonly verdicts: Verdicts;

  constructor(services: AttemptServices, entries: Entry[]) {
    this.#services = services;
    this.#entries = entries;
    this.verdicts = new Verdicts(services);
  }

  /** Rejects only if a dead letter cannot be written. */
  run(): Pending {
    const entries = this.#entries;
    const { gate } = this.#services.stage;
    if (!gate) return this.#run(entries);
    const admitted = gate.enter(entries);
    const pending =
      admitted instanceof Promise
        ? admitted.then(
            (some) => this.#admit(some),
            (error: unknown) => this.verdicts.noteOutage(error),
          )
        : this.#admit(admitted);
    if (pending) return pending.finally(() => gate.leave(entries));
    return void gate.leave(entries);
  }

  #admit(admitted: readonly Received<unknown>[]): Pending {
    const entries = this.#entries;
    if (admitted.length === entries.length) return this.#run(entries);
    const kept = new Set(admitted);
    for (const entry of entries) if (!kept.has(entry)) this.verdicts.finish(entry);
    return this.#run(entries.filter((entry) => kept.has(entry)));
  }

  #run(entries: Entry[]): Pending {
    const handling = entries.every(hasKnownSchema) ? this.#handle(entries) : this.#learnSchemas(entries);
    return handling ? handling.then(() => this.verdicts.buried()) : this.verdicts.buried();
  }

  async #learnSchemas(entries: Entry[]): Promise<void> {
    try {
      for (const { source, record } of entries) await source.decoder.prepare(record);
    } catch (error) {
      this.verdicts.noteOutage(error);
    }
    await this.#handle(entries);
  }

  #handle(given: Entry[]): Pending {
    if (this.verdicts.outage) return undefined;
    const { stage, calls } = this.#services;
    const entries = keepIf(
      given,
      (each) => !this.verdicts.blocks(each) && (stage.lazy || this.#decode(each)),
    );
    if (entries.length === 0) return undefined;

    const call = new Call(this.#services, entries);
    let running: Pending;
    try {
      running = call.run();
    } catch (error) {
      return this.#judge(call, [error]);
    }
    if (!running) return this.#judge(call);
    calls.add(call);
    return running.then(
      () => this.#judge(call),
      (error) => this.#judge(call, [error]),
    );
  }

  #judge(call: Call, thrown?: [unknown]): Pending {
    const { stage, calls, meters } = this.#services;
    const { entries } = call;
    calls.delete(call);
    meters.handlerTimes.observe(performance.now() - call.startedAt);
    // A lazy stage meets a record that cannot be decoded only inside its handler, and only if that reads it.
    const sound = stage.lazy
      ? keepIf(entries, (each) => (each.sound ?? !thrown) || this.#decode(each))
      : entries;
    if (!thrown) return void this.verdicts.conclude(sound, call.failures);
    if (sound.length < entries.length) return this.#handle(sound);
    if (entries.length === 1 || this.verdicts.isOutage(thrown[0]))
      return void this.verdicts.fail(entries[0]!, thrown[0]);
    return this.#search(entries, call.timedOut);
  }

  /**
   * Finds a batch's bad events, and lets the others through. Halving takes the fewest calls, but each call
   * that hangs costs a whole timeout, so that search has only two steps: small pieces, then single events.
   */
  async #search(entries: Entry[], hung: boolean): Promise<void> {
    const piece = Math.floor(Math.sqrt(this.#entries.length));
    const size = hung ? (entries.length > piece ? piece : 1) : Math.ceil(entries.length / 2);
    for (let start = 0; start < entries.length; start += size)
      await this.#handle(entries.slice(start, start + size));
  }

  /** Decoded anew for each try, so that a handler's changes to an event never carry over. */
  #decode(entry: Entry): boolean {
    try {
      const event = entry.read();
      if (!this.#services.stage.lazy) entry.kept = event;
      return true;
    } catch (error) {
      this.verdicts.bury(entry, error);
      return false;
    }
  }
}

/** `filter`, without a copy of a list of one: that is each event's cost in most stages. */
function keepIf(entries: Entry[], test: (entry: Entry) => boolean): Entry[] {
  if (entries.length !== 1) return entries.filter(test);
  return test(entries[0]!) ? entries : [];
}
