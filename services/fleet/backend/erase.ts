import type { Db } from 'mongodb';
import { type Backend, backendsOf } from './backends.ts';
import { locationsOf } from './batches.ts';
import { deleteCopies } from './copies.ts';

// Longer than a batch that the stage began before the removal can take.
const LAST_CLEARING_AFTER_MS = 60_000;

const FORGOTTEN: (keyof Backend)[] = [
  ...(['url', 'headers', 'secret', 'notBefore', 'load', 'batch', 'shrunk'] as const),
  ...(['failing', 'lastError', 'confirmedAt', 'counted', 'sent', 'dropped'] as const),
];

/** Gives whether there was a backend. The task clears its slots. */
export async function removeBackend(db: Db, tenant: string): Promise<boolean> {
  const now = new Date();
  const { matchedCount } = await backendsOf(db).updateOne(
    { _id: tenant, active: true },
    {
      $set: { active: false, removedAt: now, dueAt: now },
      $unset: Object.fromEntries(FORGOTTEN.map((field) => [field, true as const])),
      $inc: { revision: 1, asked: 1 },
    },
  );
  return matchedCount > 0;
}

/** Runs at once and again a little later, for what was being written meanwhile. */
export async function clearRemoved(db: Db, { _id, removedAt, asked }: Backend): Promise<void> {
  const dueAt = new Date(Number(removedAt) + LAST_CLEARING_AFTER_MS);
  const isLast = dueAt <= new Date();
  await deleteCopies(db, _id);
  if (isLast) await backendsOf(db).deleteOne({ _id, asked });
  else await backendsOf(db).updateOne({ _id, asked }, { $set: { dueAt } });
}

/** Erases all that backend sync holds of a truck or, without one, of a tenant, whose backend goes too. */
export async function eraseBackendData(db: Db, tenant: string, truck?: string): Promise<void> {
  if (truck === undefined) await removeBackend(db, tenant);
  await deleteCopies(db, tenant, truck);

  // A batch that is being made from the deleted slots can no longer be stored. An answer may quote positions.
  const _id = tenant;
  const backend = await backendsOf(db).findOneAndUpdate({ _id }, { $inc: { revision: 1 } });
  if (backend?.lastError?.status)
    await backendsOf(db).updateOne({ _id, active: true }, { $set: { 'lastError.message': '' } });
  const batch = backend?.batch;
  // Its other slots are still pending, and go in a new batch.
  if (batch && locationsOf(batch).some((location) => location.truck === truck))
    await backendsOf(db).updateOne(
      { _id, 'batch.id': batch.id },
      { $unset: { batch: true }, $inc: { revision: 1 } },
    );
}
