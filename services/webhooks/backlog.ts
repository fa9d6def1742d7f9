import { randomUUID } from 'node:crypto';
import type { Received, Webhook } from '../../sdk/index.ts';
import type { Platform } from '../base/job.ts';
import type { Lookup } from '../base/lookup.ts';
import { merged } from '../base/merged.ts';
import { type Destination, type Partner, partnersOf } from './partners.ts';

export const GROUP = 'webhook-send';

// The task looks twice a second, and each mark is a write that waits for the journal.
const MARK_SPACING_MS = 250;

type Named = Pick<Partner, '_id' | 'tenant'>;

/**
 * Partners' parked deliveries. A `held` one was not tried, and waits to be woken. A `resting` one has failed
 * and has its own time, so that one delivery that always fails is never the only probe.
 */
export class Backlog {
  readonly #platform: Platform;
  readonly #known: Lookup<Destination>;

  readonly #mark = merged(async (ids: string[]) => {
    await partnersOf(this.#platform.db).updateMany(
      { _id: { $in: [...new Set(ids)] } },
      { $set: { backlogMark: randomUUID() } },
    );
  }, MARK_SPACING_MS);

  constructor(platform: Platform, known: Lookup<Destination>) {
    this.#platform = platform;
    this.#known = known;
  }

  async park(received: Received<Webhook>, dueAt: number | null = null): Promise<undefined> {
    const { id, round, tenant, partner } = received.event;
    await this.#platform.parking.park(GROUP, received, {
      id: `${id}/${round}`,
      tenant,
      about: [`${dueAt === null ? 'held' : 'resting'}/${partner}`],
      dueAt,
    });
    // After the parking, or the task could find nothing and clear the mark for good.
    await this.#mark(partner);
    return undefined;
  }

  async size({ _id, tenant }: Named): Promise<number> {
    const { parking } = this.#platform;
    return (await parking.count(tenant, `held/${_id}`)) + (await parking.count(tenant, `resting/${_id}`));
  }

  wake({ _id, tenant }: Named, limit: number): Promise<number> {
    return this.#platform.parking.wake(tenant, `held/${_id}`, limit);
  }

  async drop({ _id, tenant }: Named): Promise<void> {
    for (const kind of ['held', 'resting']) await this.#platform.parking.remove(tenant, `${kind}/${_id}`);
  }

  async wentDown({ _id, epoch }: Destination): Promise<void> {
    await partnersOf(this.#platform.db).updateOne(
      { _id, epoch, downSince: { $exists: false } },
      { $set: { downSince: new Date(), backlogMark: randomUUID() } },
    );
    this.#known.forget(_id);
  }

  /** Forgets a partner's failures, so that its backlog goes. */
  async reopen({ _id, tenant, epoch }: Named & { epoch: number }): Promise<void> {
    const { db, parking } = this.#platform;
    const { modifiedCount } = await partnersOf(db).updateOne(
      { _id, epoch },
      { $unset: { downSince: true }, $inc: { epoch: 1 } },
    );
    this.#known.forget(_id);
    if (modifiedCount > 0) await parking.wake(tenant, `resting/${_id}`);
  }
}
