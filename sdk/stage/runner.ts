import { describeError, NotFoundError } from '../errors.ts';
import { Member, SESSION_TIMEOUT_MS, type Standing } from '../kafka/member.ts';
import { ensureTopics } from '../kafka/topics.ts';
import { Condition, endsWithin, pause, probeDelay, rest } from '../waiting.ts';
import type { Control } from './control.ts';
import { sideTopicsOf } from './envelope.ts';
import { Session, type StageServices } from './session.ts';

export interface RunningStage {
  /** Finishes what is started, commits it, and leaves the group. */
  stop(): Promise<void>;
}

const HEARTBEAT_MS = 1000;
// Beats are most of an idle process's work. They also tell of a rebalance, so a busy member keeps them close.
const IDLE_HEARTBEAT_MS = 3000;
const IDLE_AFTER_MS = 20_000;
const PARTITION_CHECK_MS = 30_000;
const LEAVE_UNJOINED_MS = 2000;

/** Keeps a stage in its group: joins, heartbeats, and steps out for a rebalance, a pause or a stop. */
export class Runner implements RunningStage {
  readonly #services: StageServices;
  readonly #control: Control;
  readonly #topics: string[];
  readonly #member: Member;
  readonly #stopping = new AbortController();
  readonly #progress = new Condition();
  #session?: Session;
  #counts: number[] = [];
  #started = false;
  #done?: Promise<void>;

  constructor(services: StageServices, control: Control) {
    const { cluster, stage } = services;
    this.#services = services;
    this.#control = control;
    this.#topics = stage.from.map(({ name }) => cluster.named(name));
    this.#member = new Member(cluster.settings, cluster.named(stage.name), this.#topics);
  }

  /** Resolves once the stage has its partitions and its start is fixed, or knows that it is paused. */
  async start(): Promise<void> {
    await this.#prepareTopics();
    this.#done = this.#stayInGroup();
    await this.#progress.until(() => this.#started || this.#stopping.signal.aborted);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#progress.notify();
    this.#session?.end();
    // A join waits for the slowest member, and there is nothing to drain before it is through.
    if (this.#session || (await endsWithin(LEAVE_UNJOINED_MS, this.#done ?? Promise.resolve())))
      await this.#done;
    this.#member.close();
  }

  get #mustStayOut(): boolean {
    return this.#stopping.signal.aborted || this.#control.mustStayOut(this.#services.stage.name);
  }

  async #stayInGroup(): Promise<void> {
    const { signal } = this.#stopping;
    const obey = (): void => void (this.#mustStayOut && this.#session?.end());
    this.#control.on('change', obey);
    for (let failures = 0; !signal.aborted;) {
      try {
        if (this.#mustStayOut) {
          await this.#member.leave();
          this.#markStarted();
          await pause(100, signal);
        } else await this.#workOneAssignment();
        failures = 0;
      } catch (error) {
        // The first few are usual while Kafka elects a coordinator.
        if (failures % 30 === 8 && !signal.aborted) {
          this.#services.log.warn({ error: describeError(error) }, 'cannot work now; trying again');
        }
        await pause(probeDelay(++failures), signal);
      }
    }
    this.#control.off('change', obey);
    await this.#member.leave();
  }

  async #workOneAssignment(): Promise<void> {
    // Counted first: a partition added during the join may be in nobody's assignment.
    const counts = await this.#countPartitions();
    const assignment = await this.#member.join();
    if (this.#mustStayOut) return;

    const session = (this.#session = new Session(this.#services, this.#member));
    const over = new AbortController();
    const beating = this.#beat(session, counts, over.signal);
    try {
      await this.#prepareTopics();
      await session.run(assignment, () => this.#markStarted());
    } finally {
      session.end('lost');
      this.#session = undefined;
      over.abort();
      await beating;
    }
  }

  /** Beats go on while handlers are slow and while the session drains. */
  async #beat(session: Session, joinedWith: number[], over: AbortSignal): Promise<void> {
    let [heardAt, checkedAt] = [Date.now(), Date.now()];
    for (let standing: Standing | undefined; ;) {
      await rest(standing && session.idleMs > IDLE_AFTER_MS ? IDLE_HEARTBEAT_MS : HEARTBEAT_MS, over);
      if (over.aborted) return;
      standing = await this.#member.heartbeat().catch(() => undefined);
      if (standing) heardAt = Date.now();
      if (standing && standing !== 'stable') session.end(standing);
      else if (Date.now() - heardAt > SESSION_TIMEOUT_MS) session.end('lost');
      else if (Date.now() - checkedAt >= PARTITION_CHECK_MS) {
        checkedAt = Date.now();
        this.#countPartitions().then(
          (counts) => String(counts) !== String(joinedWith) && session.end(),
          () => {},
        );
      }
    }
  }

  /** The retry and dead-letter topics grow with the largest source. */
  async #prepareTopics(): Promise<void> {
    const counts = await this.#countPartitions();
    if (String(counts) === String(this.#counts)) return;
    await ensureTopics(this.#services.cluster, sideTopicsOf(this.#services.stage.name, Math.max(...counts)));
    this.#counts = counts;
  }

  async #countPartitions(): Promise<number[]> {
    const { cluster } = this.#services;
    const { topics } = await cluster.retrying(() => cluster.describe(this.#topics));
    return this.#topics.map((topic) => {
      const count = topics.get(topic)?.length;
      if (!count) throw new NotFoundError(`There is no topic ${topic}; declare it first.`);
      return count;
    });
  }

  #markStarted(): void {
    this.#started = true;
    this.#progress.notify();
  }
}
