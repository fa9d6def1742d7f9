import type { Collection, Db } from 'mongodb';
import { isDuplicate } from './mongo.ts';
import { SettingsError } from './settings.ts';

type Format = Record<string, string | number>;

export const formatsOf = (db: Db): Collection<{ _id: string; version: number; settings: Format }> =>
  db.collection('formats');

/**
 * Records the format version and the settings that a job's data is written under, and refuses a start
 * that does not fit them: it would misread what is stored.
 */
export async function claimFormat(
  db: Db,
  job: string,
  version: number,
  settings: Format = {},
): Promise<void> {
  const formats = formatsOf(db);
  await formats.insertOne({ _id: job, version, settings }).catch((error: unknown) => {
    if (!isDuplicate(error)) throw error;
  });
  const stored = (await formats.findOne({ _id: job }))!;
  if (stored.version !== version) {
    throw new SettingsError(
      `The stored ${job} data has format ${stored.version}, and this release reads format ${version}. Use the release that wrote it, or a newer one.`,
    );
  }
  for (const [name, value] of Object.entries(settings)) {
    if (stored.settings[name] === value) continue;
    throw new SettingsError(
      `The stored ${job} data was written with ${name}=${stored.settings[name]}, not ${value}. Set it back, or start on a new database.`,
    );
  }
}
