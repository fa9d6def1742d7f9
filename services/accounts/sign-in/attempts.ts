import type { Collection } from 'mongodb';
import type { Platform } from '../../base/job.ts';

export interface Allowance {
  name: string;
  max: number;
  withinMs: number;
}

/** Counts attempts across processes. It stores fingerprints, never an address. */
export class Attempts {
  readonly #counts: Collection<{ _id: string; count: number; endsAt: Date; leftMs: number }>;
  readonly #idOf: (allowance: Allowance, who: string) => string;

  constructor({ db, secrets }: Platform) {
    this.#counts = db.collection('signInAttempts');
    this.#idOf = ({ name }, who) => secrets.sign(`${name} ${who}`);
  }

  async prepare(): Promise<void> {
    await this.#counts.createIndex({ endsAt: 1 }, { expireAfterSeconds: 0 });
  }

  /** Counts one before it is tried, so that many at once cannot slip through. Gives the wait, if it is one too many. */
  async count(allowance: Allowance, who: string): Promise<number | undefined> {
    const running = { $gt: ['$endsAt', '$$NOW'] };
    const count = { $cond: [running, { $add: ['$count', 1] }, 1] };
    const endsAt = { $cond: [running, '$endsAt', { $add: ['$$NOW', allowance.withinMs] }] };
    const counted = (await this.#counts.findOneAndUpdate(
      { _id: this.#idOf(allowance, who) },
      [{ $set: { count, endsAt, leftMs: { $subtract: [endsAt, '$$NOW'] } } }],
      { upsert: true, returnDocument: 'after', writeConcern: { w: 1 } },
    ))!;
    return counted.count > allowance.max ? counted.leftMs : undefined;
  }

  async takeBack(allowance: Allowance, who: string): Promise<void> {
    await this.#counts.updateOne(
      { _id: this.#idOf(allowance, who), count: { $gt: 0 } },
      { $inc: { count: -1 } },
      { writeConcern: { w: 1 } },
    );
  }
}
