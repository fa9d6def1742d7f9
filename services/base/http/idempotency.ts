import { hash } from 'node:crypto';
import type { Collection, Db } from 'mongodb';
import type { Erasure } from '../erasure.ts';
import { isDuplicate } from '../mongo.ts';
import type { Secrets } from '../secrets.ts';
import { HttpError } from './problem.ts';

interface Claim {
  _id: string;
  /** None where an admin asked without one. */
  tenant?: string;
  request: string;
  claimedAt: Date;
  /** Sealed, since an answer may hold a new key. */
  answer?: string;
  erased?: true;
}

const KEPT_SECONDS = 24 * 3600;
const ABANDONED_AFTER_MS = 60_000;

/** Gives a repeated request its first answer, for a day. */
export class Idempotency {
  readonly #claims: Collection<Claim>;
  readonly #secrets: Secrets;

  constructor(db: Db, secrets: Secrets) {
    this.#claims = db.collection('idempotency');
    this.#secrets = secrets;
  }

  async prepare(): Promise<void> {
    await this.#claims.createIndex({ claimedAt: 1 }, { expireAfterSeconds: KEPT_SECONDS });
    await this.#claims.createIndex({ tenant: 1 });
  }

  /** An answer that names the truck or recipient goes. Its claim stays, so that a repeat does nothing twice. */
  async erase({ tenant, kind, who, at }: Erasure): Promise<void> {
    if (kind === 'tenant') await this.#claims.deleteMany({ tenant });
    const earlier = { $or: [{ tenant }, { tenant: { $exists: false } }], claimedAt: { $lte: at } };
    for await (const claim of this.#claims.find({ ...earlier, answer: { $exists: true } })) {
      const answer = JSON.stringify(this.#secrets.open(claim.answer!));
      if (answer.includes(JSON.stringify(who)) && (claim.tenant ?? answer).includes(tenant))
        await this.#claims.updateOne(
          { _id: claim._id },
          { $set: { erased: true }, $unset: { answer: true } },
        );
    }
  }

  async once(
    tenant: string | undefined,
    scope: unknown[],
    body: unknown,
    work: () => unknown,
  ): Promise<unknown> {
    const _id = hash('sha256', JSON.stringify(scope));
    const request = this.#secrets.sign(JSON.stringify(body ?? null));
    const abandoned = {
      answer: { $exists: false },
      erased: { $exists: false },
      claimedAt: { $lt: new Date(Date.now() - ABANDONED_AFTER_MS) },
    };
    try {
      await this.#claims.updateOne(
        { _id, ...abandoned },
        { $set: { tenant, request, claimedAt: new Date() } },
        { upsert: true },
      );
    } catch (error) {
      if (!isDuplicate(error)) throw error;
      const first = await this.#claims.findOne({ _id });
      if (first && first.request !== request)
        throw new HttpError(422, 'This Idempotency-Key was used for another request.');
      if (first?.erased) throw new HttpError(410, 'This request was done, and its answer has been erased.');
      if (!first?.answer)
        throw new HttpError(
          409,
          'A request with this Idempotency-Key is under way.',
          {},
          { 'retry-after': '1' },
        );
      return this.#secrets.open(first.answer);
    }

    let answer: unknown;
    try {
      answer = await work();
    } catch (error) {
      await this.#claims.deleteOne({ _id });
      throw error;
    }
    await this.#claims.updateOne({ _id }, { $set: { answer: this.#secrets.seal(answer) } });
    return answer;
  }
}
