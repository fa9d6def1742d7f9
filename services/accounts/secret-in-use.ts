import { claimFormat, formatsOf } from '../base/formats.ts';
import type { Platform } from '../base/job.ts';

const JOB = 'accounts';
const SETTING = 'MILEPOST_SECRET (fingerprint)';

const fingerprintOf = ({ secrets }: Platform): string => secrets.sign('fingerprint').slice(0, 8);

/** Under another secret, nothing that was encrypted could be read again. */
export const claimSecret = (platform: Platform): Promise<void> =>
  claimFormat(platform.db, JOB, 1, { [SETTING]: fingerprintOf(platform) });

/** A backup with another secret than the instance's would look sound until the day that it is needed. */
export async function requireSecretInUse(platform: Platform): Promise<void> {
  const { db } = platform;
  const stored = await formatsOf(db).findOne({ _id: JOB });
  if (!stored)
    throw new Error(`Milepost has never started on the database ${db.databaseName}; check MONGODB_URI.`);
  if (stored.settings[SETTING] !== fingerprintOf(platform))
    throw new Error('The instance runs with another MILEPOST_SECRET; set the same one for this command.');
}
