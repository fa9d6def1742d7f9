import { LRUCache } from 'lru-cache';
import { markOf, type StoredErasure } from './erasure-records.ts';
import { type Subject, WHOLE_TENANT } from './erasure.ts';
import type { Secrets } from './secrets.ts';

type Known = Pick<StoredErasure, '_id' | 'at' | 'doneAt'>;

/** Every erasure, in memory, by the fingerprints of its subjects. */
export class Erased {
  readonly #secrets: Secrets;
  readonly #byTenant = new Map<string, Map<string, Known[]>>();
  readonly #marks = new LRUCache<string, string>({ maxSize: 100_000, sizeCalculation: () => 1 });
  readonly #open = new Set<string>();
  #latest = -Infinity;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  learn({ _id, tenant, marks, at, doneAt }: StoredErasure): void {
    const byMark = this.#byTenant.get(tenant) ?? new Map<string, Known[]>();
    this.#byTenant.set(tenant, byMark);
    for (const mark of marks) {
      const others = byMark.get(mark)?.filter((each) => each._id !== _id) ?? [];
      byMark.set(mark, [...others, { _id, at, doneAt }]);
    }
    if (doneAt) this.#open.delete(_id);
    else this.#open.add(_id);
    if (at) this.#latest = Math.max(this.#latest, at.getTime());
  }

  /** No erasure bears on an event that was received after this, which is all that live traffic must ask. */
  get horizon(): number {
    return this.#open.size > 0 ? Infinity : this.#latest;
  }

  has(tenant: string): boolean {
    return this.#byTenant.has(tenant);
  }

  /** The id of the first erasure that an event of this time falls under. */
  by(tenant: string, subject: Subject, receivedAt: number): string | undefined {
    const covering = this.#of(tenant, subject).filter(({ at }) => at && receivedAt <= at.getTime());
    return covering.sort((one, other) => Number(one.at) - Number(other.at))[0]?._id;
  }

  /** Whether an erasure of it is under way, or ended after `since`. */
  isErasing(tenant: string, subject: Subject, since = Infinity): boolean {
    return this.#of(tenant, subject).some(({ doneAt }) => !doneAt || doneAt.getTime() >= since);
  }

  /** For readers outside the stages: whether an event is erased, or is about to be. */
  hides(tenant: string, subject: Subject, receivedAt: number): boolean {
    if (receivedAt > this.horizon) return false;
    return [subject, WHOLE_TENANT].some((each) =>
      this.#of(tenant, each).some(({ at }) => !at || receivedAt <= at.getTime()),
    );
  }

  #of(tenant: string, subject: Subject): Known[] {
    const byMark = this.#byTenant.get(tenant);
    if (!byMark) return [];
    const key = `${tenant}/${subject}`;
    let mark = this.#marks.get(key);
    if (!mark) this.#marks.set(key, (mark = markOf(this.#secrets, tenant, subject)));
    return byMark.get(mark) ?? [];
  }
}
