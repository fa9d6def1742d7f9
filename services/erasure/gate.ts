import type { Received, StageGate } from '../../sdk/index.ts';
import type { Work } from '../base/erasure-watch.ts';
import type { Platform } from '../base/job.ts';
import { type Sieve, tenantOfKey } from './sieve.ts';

const HOLD_MS = 1000;

type Batch = readonly Received<unknown>[];

/**
 * Stands before every built-in stage. It passes over what is erased, and parks a subject's other events
 * while its erasure is under way, so that the erasure cannot take new data with it.
 */
export function erasureGate({ erasures, parking }: Platform, sieve: Sieve, group: string): StageGate {
  const running = new WeakMap<Batch, Work>();

  function hold(received: Received<unknown>, tenant: string): Promise<void> {
    // With its time, since offsets start again after a restore.
    const id = `held/${received.topic}/${received.partition}/${received.offset}/${received.receivedAt}`;
    return parking.park(group, received, { id, tenant, about: [], dueAt: Date.now() + HOLD_MS });
  }

  async function sift(batch: Batch): Promise<Batch> {
    if (!erasures.isCurrent) await erasures.look();
    const admitted: Received<unknown>[] = [];
    const held: [Received<unknown>, string][] = [];
    for (const received of batch) {
      // Awaited only where there is something to wait for: a replay has 60,000 events in a batch.
      const asked = sieve.bearingOf(received);
      const bearing = asked instanceof Promise ? await asked : asked;
      const passing = bearing && sieve.passesOver(group, received, bearing);
      if (passing instanceof Promise ? await passing : passing) continue;
      if (bearing?.subjects.some((subject) => erasures.isErasing(bearing.tenant, subject)))
        held.push([received, bearing.tenant]);
      else admitted.push(received);
    }
    await Promise.all(held.map((each) => hold(...each)));
    return admitted;
  }

  return {
    enter(batch) {
      const work = erasures.begin((tenant) =>
        batch.some(({ key }) => (tenantOfKey(key) ?? tenant) === tenant),
      );
      running.set(batch, work);
      const { horizon } = erasures;
      const clear = horizon === -Infinity || batch.every(({ receivedAt }) => receivedAt > horizon);
      return clear && erasures.isCurrent ? batch : sift(batch);
    },
    leave(batch) {
      erasures.end(running.get(batch)!);
      running.delete(batch);
    },
  };
}
