import { randomUUID } from 'node:crypto';
import type { Collection, Db } from 'mongodb';
import { Counter } from 'prom-client';
import { pause } from '../../../sdk/index.ts';
import type { ErasureWatch } from '../../base/erasure-watch.ts';
import { derivedId } from '../../base/ids.ts';
import type { Platform } from '../../base/job.ts';
import { insertNew } from '../../base/mongo.ts';

/** What one truck's app sent and was not stored, for one kind of reason. */
export interface Refusal {
  _id: string;
  tenant: string;
  truck: string;
  app: string;
  reason: string;
  count: number;
  lastAt: Date;
  /** The latest writes that are counted, so that one whose answer was lost can be repeated. */
  writes?: string[];
}

const WRITE_EVERY_MS = 1000;
const REMEMBERED_WRITES = 20;
const KEEP_SECONDS = 30 * 86_400;

export const refusalsOf = (db: Db): Collection<Refusal> => db.collection('phone_refusals');

export async function prepareRefusals(db: Db): Promise<void> {
  await refusalsOf(db).createIndexes([
    { key: { tenant: 1, lastAt: -1, _id: -1 } },
    { key: { tenant: 1, truck: 1, lastAt: -1, _id: -1 } },
    { key: { lastAt: 1 }, expireAfterSeconds: KEEP_SECONDS },
  ]);
}

/** Counts in memory, once for each truck and kind, and writes later, so that no phone waits for MongoDB. */
export class RefusalCounts {
  readonly #db: Db;
  readonly #erasures: ErasureWatch;
  readonly #metric: Counter;
  readonly #stop = new AbortController();
  readonly #counted = new Map<string, Refusal>();
  #unconfirmed?: { id: string; refusals: Refusal[] };
  #writing?: Promise<void>;

  constructor({ db, erasures, metrics }: Platform) {
    this.#db = db;
    this.#erasures = erasures;
    this.#metric = new Counter({
      name: 'milepost_phone_refusals_total',
      help: 'Fixes and messages from phone apps that were answered but not stored.',
      labelNames: ['app'],
      registers: [metrics],
    });
  }

  add(tenant: string, truck: string, app: string, reasons: string[]): void {
    // "latitude 95 is outside ±90" and "latitude 96 is outside ±90" are one kind.
    const kinds = new Map<string, { reason: string; count: number }>();
    for (const reason of reasons) {
      const kind = reason.replace(/-?\d[\d.e+-]*/g, '');
      kinds.set(kind, { reason, count: (kinds.get(kind)?.count ?? 0) + 1 });
    }
    for (const [kind, { reason, count }] of kinds) {
      const _id = derivedId('refusal', tenant, truck, app, kind);
      const before = this.#counted.get(_id)?.count ?? 0;
      this.#counted.set(_id, { _id, tenant, truck, app, reason, count: before + count, lastAt: new Date() });
      this.#metric.inc({ app }, count);
    }
  }

  start(): void {
    const { signal } = this.#stop;
    this.#writing = (async () => {
      while (!signal.aborted) await pause(WRITE_EVERY_MS, signal).then(() => this.#write());
    })();
  }

  async close(): Promise<void> {
    this.#stop.abort();
    await this.#writing;
    await this.#write();
  }

  async #write(): Promise<void> {
    if (!this.#unconfirmed) {
      if (this.#counted.size === 0) return;
      this.#unconfirmed = { id: randomUUID(), refusals: [...this.#counted.values()] };
      this.#counted.clear();
    }
    const { id, refusals } = this.#unconfirmed;
    const isKept = ({ tenant, truck, lastAt }: Refusal): boolean =>
      !this.#erasures.hides(tenant, `truck/${truck}`, lastAt.getTime());
    try {
      await this.#erasures.during(undefined, () => store(this.#db, id, refusals.filter(isKept)));
      this.#unconfirmed = undefined;
    } catch {
      // MongoDB is away; the next turn tries the same write.
    }
  }
}

/** A repeat with the same `id` counts nothing twice. */
async function store(db: Db, id: string, refusals: Refusal[]): Promise<void> {
  if (refusals.length === 0) return;
  const collection = refusalsOf(db);
  const counts = refusals.map(({ _id, tenant, reason, count, lastAt }) => ({
    updateOne: {
      filter: { tenant, _id, writes: { $ne: id } },
      update: {
        $set: { reason },
        $inc: { count },
        $max: { lastAt },
        $push: { writes: { $each: [id], $slice: -REMEMBERED_WRITES } },
      },
    },
  }));
  await insertNew(
    collection,
    refusals.map((refusal) => ({ ...refusal, writes: [id] })),
  );
  await collection.bulkWrite(counts, { ordered: false });
}
