import { randomUUID } from 'node:crypto';
import type { Db } from 'mongodb';
import { endsWithin, rest, Roster } from '../../sdk/index.ts';
import { Erased } from './erased.ts';
import { editionOf, erasuresOf, OPEN, WITNESS_GONE_MS, witnessesOf } from './erasure-records.ts';
import type { Secrets } from './secrets.ts';

/** Something that may write or publish tenants' data. */
export interface Work {
  /** The number of the last look before it began. */
  began: number;
  concerns(tenant: string): boolean;
}

const LOOK_EVERY_MS = 500;
const REPORT_EVERY_MS = WITNESS_GONE_MS / 5;
const TRUSTED_MS = WITNESS_GONE_MS - 5000;
// Far more than the machines' clocks differ.
const OVERLAP_MS = 60_000;

/**
 * Follows the erasures, and reports for each open one when the work that began without knowing of it has
 * ended. An erasure waits for every running process's report, so nothing in flight can undo it.
 */
export class ErasureWatch extends Erased {
  readonly #db: Db;
  readonly #id = randomUUID();
  readonly #closing = new AbortController();
  readonly #running = new Roster<Work>();
  /** The open erasures' editions, each with the look that found it. */
  #found = new Map<string, number>();
  #looks = 0;
  #lookedAt = 0;
  #reported = { at: -Infinity, heeds: [] as string[] };
  #trustedUntil = 0;
  #looking?: Promise<void>;
  #following?: Promise<void>;

  constructor(db: Db, secrets: Secrets) {
    super(secrets);
    this.#db = db;
  }

  async start(): Promise<void> {
    await this.look();
    const { signal } = this.#closing;
    this.#following = (async () => {
      // While MongoDB is away, the trust runs out.
      for (; !signal.aborted; await rest(LOOK_EVERY_MS, signal)) await this.look().catch(() => {});
    })();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    const leaving = this.#following?.then(() => witnessesOf(this.#db).deleteOne({ _id: this.#id }));
    if (leaving) await endsWithin(1000, leaving).catch(() => {});
  }

  /** Otherwise the others may have gone on without this process, and it must look before it works. */
  get isCurrent(): boolean {
    return Date.now() < this.#trustedUntil;
  }

  /** As of the last look. */
  get anyOpen(): boolean {
    return this.#found.size > 0;
  }

  look(): Promise<void> {
    return (this.#looking ??= this.#look().finally(() => (this.#looking = undefined)));
  }

  begin(concerns: Work['concerns']): Work {
    const work = { began: this.#looks, concerns };
    this.#running.add(work);
    return work;
  }

  end(work: Work): void {
    this.#running.delete(work);
  }

  /** For work outside the stages, which must ask what is erased only once it is inside. No tenant means all. */
  async during<Result>(tenant: string | undefined, act: () => Result): Promise<Awaited<Result>> {
    if (!this.isCurrent) await this.look();
    const work = this.begin((other) => (tenant ?? other) === other);
    try {
      return await act();
    } finally {
      this.end(work);
    }
  }

  async #look(): Promise<void> {
    const now = Date.now();
    // Before the read: an erasure that the read misses must find this process among the witnesses.
    if (now - this.#reported.at >= REPORT_EVERY_MS) await this.#report(this.#reported.heeds);
    const lately = { doneAt: { $gte: new Date(this.#lookedAt - OVERLAP_MS) } };
    const erasures = await erasuresOf(this.#db)
      .find({ $or: [OPEN, lately] }, { projection: { sealed: 0 } })
      .toArray();
    for (const erasure of erasures) this.learn(erasure);
    this.#looks++;
    this.#lookedAt = now;
    this.#trustedUntil = this.#reported.at + TRUSTED_MS;

    const open = erasures.filter(({ doneAt }) => !doneAt);
    this.#found = new Map(open.map(editionOf).map((each) => [each, this.#found.get(each) ?? this.#looks]));
    const heeds = open
      .filter((erasure) => !this.#worksFrom(this.#found.get(editionOf(erasure))!, erasure.tenant))
      .map(editionOf);
    if (String(heeds) !== String(this.#reported.heeds)) await this.#report(heeds);
  }

  /** Whether work for a tenant that began before a look is still running. */
  #worksFrom(look: number, tenant: string): boolean {
    for (const work of this.#running) if (work.began < look && work.concerns(tenant)) return true;
    return false;
  }

  async #report(heeds: string[]): Promise<void> {
    const at = Date.now();
    await witnessesOf(this.#db).updateOne(
      { _id: this.#id },
      { $set: { heeds }, $currentDate: { seenAt: true } },
      { upsert: true },
    );
    this.#reported = { at, heeds };
  }
}
