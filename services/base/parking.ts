import { randomUUID } from 'node:crypto';
import type { Collection, Db, Filter } from 'mongodb';
import type { Client, Envelope, Received } from '../../sdk/index.ts';
import { merged } from './merged.ts';
import { insertNew } from './mongo.ts';
import type { Task } from './tasks.ts';

export interface Parked {
  _id: string;
  group: string;
  tenant: string;
  /** What it belongs to, such as `message/ID`, by which it can be woken, counted or removed. */
  about: string[];
  /** Null: until it is woken. */
  dueAt: Date | null;
  /** Changes each time it is parked, so that a release never removes a later parking of the same event. */
  ticket: string;
  envelope: Envelope;
}

export interface Berth {
  /** The event's own id. Parked twice, it waits once. */
  id: string;
  tenant: string;
  about: string[];
  dueAt: number | null;
}

const RELEASE_AT_ONCE = 2000;
// Released events wait in the group's memory, so they go only as fast as it takes them.
const MAX_WAITING = 20_000;

/** Long waits. An event waits in MongoDB, where it never expires, and then goes to its group alone. */
export class Parking {
  readonly #parked: Collection<Parked>;
  readonly #client: Client;

  readonly #store = merged(async (batch: Parked[]) => {
    const again = await insertNew(this.#parked, batch);
    const writes = again.map(({ _id, ...replacement }) => ({
      replaceOne: { filter: { _id }, replacement, upsert: true },
    }));
    if (writes.length > 0) await this.#parked.bulkWrite(writes, { ordered: false });
  });

  constructor(db: Db, client: Client) {
    this.#parked = db.collection('parked', { promoteBuffers: true });
    this.#client = client;
  }

  async prepare(): Promise<void> {
    await this.#parked.createIndexes([
      { key: { dueAt: 1, group: 1 } },
      { key: { tenant: 1, about: 1, dueAt: 1 } },
    ]);
  }

  park(group: string, { envelope }: Received<unknown>, { id, tenant, about, dueAt }: Berth): Promise<void> {
    const due = dueAt === null ? null : new Date(dueAt);
    return this.#store({
      _id: `${group}/${tenant}/${id}`,
      group,
      tenant,
      about,
      dueAt: due,
      ticket: randomUUID(),
      envelope,
    });
  }

  /** Makes events due now: all that are about something, or only so many. Gives their number. */
  async wake(tenant: string, about: string, limit?: number): Promise<number> {
    let filter: Filter<Parked> = { tenant, about, dueAt: { $not: { $lte: new Date() } } };
    if (limit)
      filter = {
        _id: {
          $in: await this.#parked
            .find(filter, { limit, projection: { _id: 1 } })
            .map(({ _id }) => _id)
            .toArray(),
        },
      };
    return (await this.#parked.updateMany(filter, { $set: { dueAt: new Date() } })).modifiedCount;
  }

  count(tenant: string, about: string): Promise<number> {
    return this.#parked.countDocuments({ tenant, about });
  }

  total(): Promise<number> {
    return this.#parked.estimatedDocumentCount();
  }

  async remove(tenant: string, about: string): Promise<void> {
    await this.#parked.deleteMany({ tenant, about });
  }

  /** Removes the chosen ones of a tenant's events. */
  async purge(
    tenant: string,
    chosen: (group: string, envelope: Envelope) => Promise<boolean>,
  ): Promise<void> {
    const parked = this.#parked.find({ tenant }, { batchSize: RELEASE_AT_ONCE });
    while (await parked.hasNext()) {
      const part = parked.readBufferedDocuments();
      const verdicts = await Promise.all(part.map(({ group, envelope }) => chosen(group, envelope)));
      await this.#delete(part.filter((_parked, index) => verdicts[index]));
    }
  }

  async #delete(parked: Parked[]): Promise<void> {
    await this.#parked.deleteMany({
      _id: { $in: parked.map(({ _id }) => _id) },
      ticket: { $in: parked.map(({ ticket }) => ticket) },
    });
  }

  releaseTask(groups: string[]): Task {
    return { name: 'release-parked', groups, everyMs: 500, run: (signal) => this.#releaseDue(signal) };
  }

  async #releaseDue(signal: AbortSignal): Promise<void> {
    const full: string[] = [];
    while (!signal.aborted) {
      const due = await this.#parked
        .find(
          { dueAt: { $lte: new Date() }, group: { $nin: full } },
          { sort: { dueAt: 1 }, limit: RELEASE_AT_ONCE },
        )
        .toArray();
      if (due.length === 0) return;
      const admin = await this.#client.admin();
      for (const group of new Set(due.map((each) => each.group))) {
        if ((await admin.waiting(group)) > MAX_WAITING) {
          full.push(group);
          continue;
        }
        const released = due.filter((each) => each.group === group);
        await admin.deadLetters.requeue(
          group,
          released.map(({ envelope }) => envelope),
        );
        await this.#delete(released);
      }
    }
  }
}
