import type { Collection, Db } from 'mongodb';
import { SettingsError } from '../../base/settings.ts';

export const MARKS = 'instance';

const marksOf = (db: Db): Collection<{ _id: 'restoring' }> => db.collection(MARKS);

export async function refuseHalfRestore(db: Db): Promise<void> {
  if (await marksOf(db).findOne({ _id: 'restoring' }))
    throw new SettingsError(
      'A restore into these stores has not finished. Wait for it, or restore again into empty ones.',
    );
}

/** The mark stays if the work fails or is killed. */
export async function whileRestoring(db: Db, work: () => Promise<void>): Promise<void> {
  await marksOf(db).insertOne({ _id: 'restoring' });
  await work();
  await marksOf(db).deleteOne({ _id: 'restoring' });
}
