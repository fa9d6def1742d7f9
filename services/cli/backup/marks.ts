import type { Collection, Db } from 'mongodb';
import type { Secrets } from '../../base/secrets.ts';
import { SettingsError } from '../../base/settings.ts';

export const MARKS = 'instance';

const marksOf = (db: Db): Collection<{ _id: 'restoring' | 'secret'; fingerprint?: string }> =>
  db.collection(MARKS);
const fingerprintOf = (secrets: Secrets): string => secrets.sign('fingerprint');

/** Before a start writes anything: refuses half a restore, and notes which secret is in use. */
export async function noteStart(db: Db, secrets: Secrets): Promise<void> {
  if (await marksOf(db).findOne({ _id: 'restoring' }))
    throw new SettingsError(
      'A restore into these stores has not finished. Wait for it, or restore again into empty ones.',
    );
  await noteSecret(db, secrets);
}

async function noteSecret(db: Db, secrets: Secrets): Promise<void> {
  const update = { $set: { fingerprint: fingerprintOf(secrets) } };
  await marksOf(db).updateOne({ _id: 'secret' }, update, { upsert: true });
}

/** A backup with another secret than the instance's would look sound until the day that it is needed. */
export async function requireSecretInUse(db: Db, secrets: Secrets): Promise<void> {
  const mark = await marksOf(db).findOne({ _id: 'secret' });
  if (!mark)
    throw new Error(`Milepost has never started on the database ${db.databaseName}; check MONGODB_URI.`);
  if (mark.fingerprint !== fingerprintOf(secrets))
    throw new Error('The instance runs with another MILEPOST_SECRET; set the same one for this command.');
}

/** The mark stays if the work fails or is killed. */
export async function whileRestoring(db: Db, secrets: Secrets, work: () => Promise<void>): Promise<void> {
  await marksOf(db).insertOne({ _id: 'restoring' });
  await work();
  await noteSecret(db, secrets);
  await marksOf(db).deleteOne({ _id: 'restoring' });
}
