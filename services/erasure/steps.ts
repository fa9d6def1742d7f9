import { describeError, pause } from '../../sdk/index.ts';
import { erasuresOf, isHeededByAll, markOf, OPEN, type StoredErasure } from '../base/erasure-records.ts';
import { type Eraser, type ErasureRequest, idsOf, type Subject, WHOLE_TENANT } from '../base/erasure.ts';
import type { Platform } from '../base/job.ts';
import { insertNew } from '../base/mongo.ts';
import type { Sieve } from './sieve.ts';

type Named = Pick<ErasureRequest, 'who'> & { subjects: Subject[] };

// Other processes go by what they know of keys, sources and tenants for a second.
const CACHES_END_MS = 1200;
// Longer than a process that has died can be taken for running.
const ANSWER_WITHIN_MS = 20_000;

/** Takes erasures from their request to their end. Each step is recorded, so any process can do the next. */
export class ErasureSteps {
  readonly #platform: Platform;
  readonly #jobs: Eraser[];
  readonly #sieve: Sieve;

  constructor(platform: Platform, jobs: Eraser[], sieve: Sieve) {
    this.#platform = platform;
    this.#jobs = jobs;
    this.#sieve = sieve;
  }

  /** Answers once the erasure's time is fixed, so that what the caller sends next is new data. */
  async request(request: ErasureRequest, by: string): Promise<StoredErasure> {
    const { id: _id, tenant, kind, who } = request;
    const erasures = erasuresOf(this.#platform.db);
    const own: Subject = kind === 'tenant' ? WHOLE_TENANT : `${kind}/${who}`;
    const named = this.#naming(request, await this.#withLinked(request, [own]));
    await insertNew(erasures, [{ _id, tenant, kind, by, ...named, revision: 0, requestedAt: new Date() }]);

    for (const until = Date.now() + ANSWER_WITHIN_MS; ; await pause(100)) {
      const stored = (await erasures.findOne({ _id }))!;
      if (stored.at || Date.now() > until) return stored;
      await this.#prepare(stored);
    }
  }

  async finishOpen(signal: AbortSignal): Promise<void> {
    const { db, client, parking, log } = this.#platform;
    const erased: StoredErasure[] = [];
    for (const stored of await erasuresOf(db).find(OPEN).toArray()) {
      signal.throwIfAborted();
      try {
        if (stored.at && (await this.#erase(stored, stored.at))) erased.push(stored);
        // Until then it is the request's, whose caller may make the same truck or recipient anew at once.
        else if (!stored.at && Date.now() - stored.requestedAt.getTime() > ANSWER_WITHIN_MS)
          await this.#prepare(stored);
      } catch (error) {
        log.warn({ erasure: stored._id, error: describeError(error) }, 'an erasure failed; trying again');
      }
    }
    if (erased.length === 0) return;

    // Parked events first, since those that are released meanwhile go to the retry topics.
    const takesOut = this.#sieve.takesOut.bind(this.#sieve);
    for (const tenant of new Set(erased.map((each) => each.tenant))) await parking.purge(tenant, takesOut);
    await (await client.admin()).deadLetters.purge(takesOut);
    await erasuresOf(db).updateMany(
      { _id: { $in: erased.map(({ _id }) => _id) } },
      { $set: { doneAt: new Date() }, $unset: { sealed: true } },
    );
  }

  /** One step towards fixing its time, if one is due. */
  async #prepare(stored: StoredErasure): Promise<unknown> {
    const { db } = this.#platform;
    const { _id, revision, cutOffAt } = stored;
    const { subjects, ...request } = this.#open(stored);
    const record = ($set: Partial<StoredErasure>): Promise<unknown> =>
      erasuresOf(db).updateOne({ _id, revision }, { $set, $inc: { revision: 1 } });

    if (!cutOffAt) {
      for (const job of this.#jobs) await job.cutOff?.(request);
      return record({ cutOffAt: new Date() });
    }
    if (Date.now() - cutOffAt.getTime() < CACHES_END_MS || !(await isHeededByAll(db, stored))) return;
    // A lead may have been stored before the stages knew.
    const all = await this.#withLinked(request, subjects);
    return record(all.length > subjects.length ? this.#naming(request, all) : { at: new Date() });
  }

  async #erase(stored: StoredErasure, at: Date): Promise<boolean> {
    const { db } = this.#platform;
    if (!(await isHeededByAll(db, stored))) return false;
    for (const job of this.#jobs) await job.erase?.({ ...this.#open(stored), at });
    return true;
  }

  async #withLinked(request: ErasureRequest, known: Subject[]): Promise<Subject[]> {
    const linked = await Promise.all(this.#jobs.map(async (job) => (await job.linked?.(request)) ?? []));
    return [...new Set([...known, ...linked.flat()])];
  }

  #naming(
    { tenant, who }: ErasureRequest,
    subjects: Subject[],
  ): Pick<StoredErasure, 'marks' | 'sealed' | 'leads'> {
    const { secrets } = this.#platform;
    return {
      marks: subjects.map((subject) => markOf(secrets, tenant, subject)),
      sealed: secrets.seal({ who, subjects } satisfies Named),
      leads: idsOf(subjects, 'lead').length,
    };
  }

  #open({ _id: id, tenant, kind, sealed }: StoredErasure): ErasureRequest & Named {
    return { id, tenant, kind, ...this.#platform.secrets.open<Named>(sealed!) };
  }
}
