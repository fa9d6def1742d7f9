import type { Logger } from 'pino';
import type { Cluster } from '../kafka/cluster.ts';
import type { Codec } from '../kafka/codec.ts';
import type { Assignment, Member, Standing } from '../kafka/member.ts';
import { Writer } from '../kafka/writer.ts';
import { endsWithin } from '../waiting.ts';
import type { AttemptServices } from './attempt.ts';
import { Roster } from '../roster.ts';
import { Committer, readCommitNote } from './committer.ts';
import type { Stage } from './define.ts';
import { Intake } from './intake.ts';
import { Journal } from './journal.ts';
import { readJournal } from './journal-reader.ts';
import { Ledger } from './ledger.ts';
import type { StageMeters } from './meters.ts';
import { Pump } from './pump.ts';
import { Scheduler } from './scheduler.ts';
import { startPositions } from './start-positions.ts';

export interface StageServices {
  stage: Stage;
  cluster: Cluster;
  codec: Codec;
  meters: StageMeters;
  log: Logger;
  isOutage(error: unknown): boolean | string;
}

const LAST_WRITES_MS = 3000;

/** A member's work on one assignment. Nothing outlives it: the next one starts from what Kafka holds. */
export class Session {
  readonly #services: StageServices & AttemptServices;
  readonly #member: Member;
  readonly #ending = new AbortController();
  readonly #writer: Writer;
  readonly #committer: Committer;
  readonly #intake: Intake;
  readonly #pump: Pump;
  #lost = false;
  #failure?: [unknown];

  constructor(services: StageServices, member: Member) {
    const { stage, cluster, meters } = services;
    this.#member = member;
    // These writes must not give up or overtake each other; the intake's limits bound them.
    this.#writer = new Writer(cluster.settings, { timeoutMs: Infinity, maxBufferBytes: Infinity });
    this.#committer = new Committer(
      member,
      () => this.#trouble(),
      (standing) => this.end(standing),
    );

    const broken = (error: unknown): void => this.#break(error);
    const commitSoon = (): void => this.#committer.soon();
    const journal = new Journal(cluster.named(stage.name), this.#writer, {
      broken,
      settled: (entry) => {
        this.#intake.settle(entry);
        commitSoon();
      },
    });
    const scheduler = new Scheduler(stage.order === 'key', stage.from.length, {
      ready: () => this.#pump.wake(),
      hold: (entry) => {
        if (!entry.progress?.writer) journal.keep(entry, entry.progress ?? { attempts: 0, dueAt: 0 });
      },
    });
    this.#services = {
      ...services,
      writer: this.#writer,
      journal,
      scheduler,
      calls: new Roster(),
    };
    this.#pump = new Pump(this.#services, { broken, changed: commitSoon });
    this.#intake = new Intake(cluster, this.#services, this.#ending.signal, () => {
      this.#pump.wake();
      commitSoon();
    });
    meters.state = () => ({
      waiting: journal.waiting,
      lag: this.#committer.partitions.reduce(
        (sum, { ledger }) => sum + Math.max(0, ledger.end - ledger.position),
        0,
      ),
      outage: this.#pump.outage !== undefined,
    });
  }

  get idleMs(): number {
    return Date.now() - this.#committer.busyAt;
  }

  /** Resolves after `end`, once what was started is finished and committed. */
  async run(assignment: Assignment, onStarted: () => void): Promise<void> {
    const { signal } = this.#ending;
    const ended = new Promise((resolve) => signal.addEventListener('abort', resolve));
    if (!signal.aborted) {
      this.#start(assignment, onStarted).then(onStarted, (error: unknown) => this.#break(error));
      await ended;
    }

    if (!this.#lost) {
      await this.#pump.drain();
      await endsWithin(LAST_WRITES_MS, this.#writer.close());
    }
    // If this commit fails, the next owner only repeats some work.
    if (!this.#lost)
      await endsWithin(
        LAST_WRITES_MS,
        this.#committer.now().catch(() => {}),
      );
    const failure = this.#failure;
    this.end('lost');
    this.#services.meters.state = () => ({ waiting: 0, lag: 0, outage: false });
    if (failure) throw failure[0];
  }

  /** Drains, unless the partitions are lost: then someone else may be ahead, and all work stops at once. */
  end(standing?: Standing): void {
    this.#ending.abort();
    if (standing !== 'lost') return;
    this.#lost = true;
    this.#committer.stop();
    this.#pump.stop();
    this.#writer.abort();
  }

  async #start(assignment: Assignment, onStarted: () => void): Promise<void> {
    const { cluster, stage, journal, scheduler } = this.#services;
    const positions = await startPositions(cluster, stage, assignment);
    const fresh = positions.filter(({ metadata }) => metadata === undefined);
    if (this.#ending.signal.aborted) return;
    const standing = fresh.length > 0 ? await this.#member.commit(fresh) : 'stable';
    if (standing !== 'stable') return this.end(standing);

    const { partitions } = this.#committer;
    for (const { topic, partition, offset, metadata } of positions) {
      if (!assignment[topic]!.includes(partition)) continue;
      partitions.push({
        topic,
        partition,
        ledger: new Ledger(offset),
        expired: readCommitNote(metadata)?.expired,
      });
    }
    await this.#committer.now();
    // Before the journal, which can take seconds to read until Kafka has compacted it.
    onStarted();

    const { sources } = this.#intake;
    const { loaded, follow } = await readJournal(cluster, {
      group: stage.name,
      partitions: [...new Set(Object.values(assignment).flat())],
      journal,
      sources,
      signal: this.#ending.signal,
      schedule: (entry) => {
        scheduler.add(entry);
        this.#pump.wake();
        this.#committer.soon();
      },
    });
    const tasks = sources.map((source) => {
      const own = partitions.filter(({ topic }) => topic === cluster.named(source.topic.name));
      return this.#intake.follow(source, own, loaded);
    });
    for (const task of [follow(), ...tasks]) task.catch((error: unknown) => this.#break(error));
  }

  #break(error: unknown): void {
    if (!this.#ending.signal.aborted) this.#failure = [error];
    this.end('lost');
  }

  #trouble(): string | undefined {
    if (this.#ending.signal.aborted) return undefined;
    return (
      this.#pump.outage ??
      (this.#intake.full ? 'Too many events wait for a retry, so it has stopped fetching.' : undefined)
    );
  }
}
