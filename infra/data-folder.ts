import { randomBytes } from 'node:crypto';
import { closeSync, existsSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { chmod, mkdir, readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';

const FORMAT = 1;

const storesSchema = z.object({
  format: z.literal(FORMAT),
  kafkaPassword: z.string(),
  mongodbPassword: z.string(),
  mongodbKey: z.string(),
  ports: z.record(z.string(), z.number()),
  /** Of the stores that run in Docker, and have their data in its volumes. */
  composeProjects: z.record(z.string(), z.string()).default({}),
});

/** What a data folder remembers about its servers, in `stores.json`. */
export type Stores = z.infer<typeof storesSchema>;

export interface DataFolder {
  path: string;
  /** Tells this folder's servers from all others. It survives a rename, and a copy gets another. */
  id: string;
  stores: Stores;
  saveStores(): Promise<void>;
  writeSecret(name: string, content: string): Promise<void>;
  release(): void;
}

/** Creates or opens a data folder, for this process alone until `release`. */
export async function claimDataFolder(dataDir: string): Promise<DataFolder> {
  const path = resolve(dataDir);
  await mkdir(path, { recursive: true, mode: 0o700 });
  const release = lock(path);
  try {
    const stores = await readStores(join(path, 'stores.json'));
    await chmod(path, 0o700);
    const { dev, ino } = await stat(path, { bigint: true });
    const writeSecret = (name: string, content: string): Promise<void> =>
      writeFileAtomic(join(path, name), content, { mode: 0o600 });
    const saveStores = (): Promise<void> => writeSecret('stores.json', JSON.stringify(stores, null, 2));
    // Saved before any server sees a password, so a killed set-up goes on with the same ones.
    await saveStores();
    return { path, id: `${dev}-${ino}`, stores, saveStores, writeSecret, release };
  } catch (error) {
    release();
    throw error;
  }
}

/** Whether a process runs on a data folder now. */
export function isClaimed(dataDir: string): boolean {
  const fd = openSync(join(dataDir, 'up.lock'), 'a', 0o600);
  const free = tryLock(fd);
  closeSync(fd);
  return !free;
}

/** The kernel drops this lock when its owner dies, so it is never stale. The pid is only for the message. */
function lock(path: string): () => void {
  const file = join(path, 'up.lock');
  const fd = openSync(file, 'a', 0o600);
  if (!tryLock(fd)) {
    closeSync(fd);
    const owner = readFileSync(file, 'utf8').trim() || 'unknown';
    throw new Error(
      `Milepost is already running on ${path} (process ${owner}). Stop it, or name another folder with --data.`,
    );
  }
  ftruncateSync(fd);
  writeSync(fd, `${process.pid}\n`);
  return () => closeSync(fd);
}

async function readStores(file: string): Promise<Stores> {
  if (!existsSync(file)) {
    const secret = (): string => randomBytes(24).toString('hex');
    return {
      format: FORMAT,
      kafkaPassword: secret(),
      mongodbPassword: secret(),
      mongodbKey: secret(),
      ports: {},
      composeProjects: {},
    };
  }
  const text = await readFile(file, 'utf8');
  let format: unknown;
  try {
    const stored: unknown = JSON.parse(text);
    ({ format } = z.object({ format: z.number() }).parse(stored));
    if (format === FORMAT) return storesSchema.parse(stored);
  } catch {
    // The parser's own message would quote the passwords.
    throw new Error(`${file} is damaged. Restore it from a backup, or name another folder with --data.`);
  }
  throw new Error(
    `${file} has data format ${String(format)}, and this Milepost reads only format ${FORMAT}. ` +
      'Run the version that wrote it, or name another folder with --data.',
  );
}
