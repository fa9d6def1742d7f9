import { BSON, type ClientSession, type Db, type Document, MongoServerError } from 'mongodb';
import { formatsOf } from '../../base/formats.ts';
import { insertNew } from '../../base/mongo.ts';
import type { AddPart } from './archive.ts';
import type { Head } from './contents.ts';
import { MARKS } from './marks.ts';

const SNAPSHOT_TOO_OLD = 239;
const USUAL_MINUTES = 5;
const PART_BYTES = 2 ** 20;
const HISTORY = 'minSnapshotHistoryWindowInSeconds';

/** Fixes the moment as of which the session reads. */
export async function pinSnapshot(db: Db, session: ClientSession): Promise<void> {
  await formatsOf(db).findOne({}, { session });
}

/**
 * Makes MongoDB keep a snapshot readable for the minutes asked for, or else at least the usual time. Gives the
 * function that sets it back.
 */
export async function keepSnapshots(db: Db, minutes?: number): Promise<(() => Promise<unknown>) | undefined> {
  const set = (seconds: unknown): Promise<Document> =>
    db.admin().command({ setParameter: 1, [HISTORY]: seconds });
  async function keepFor(seconds: number): Promise<() => Promise<unknown>> {
    const { was } = await set(seconds);
    return () => set(was);
  }
  if (minutes) return keepFor(minutes * 60);
  try {
    const { [HISTORY]: kept } = await db.admin().command({ getParameter: 1, [HISTORY]: 1 });
    return kept < USUAL_MINUTES * 60 ? await keepFor(USUAL_MINUTES * 60) : undefined;
  } catch (error) {
    // A router has no such setting, and a cluster's user seldom has the right.
    if (!(error instanceof MongoServerError)) throw error;
    return undefined;
  }
}

export async function dumpDatabase(db: Db, session: ClientSession, add: AddPart<Head>): Promise<void> {
  const collections = await db.listCollections({ type: 'collection' }, { nameOnly: false }).toArray();
  for (const { name, options = {} } of collections) {
    if (name === MARKS || name.startsWith('system.')) continue;
    const collection = db.collection(name);
    const indexes = (await collection.indexes()).filter((index) => index.name !== '_id_' && !index.clustered);
    await add({ kind: 'collection', name, options, indexes });

    let [batch, bytes] = [[] as Uint8Array[], 0];
    const flush = async (): Promise<void> => {
      if (batch.length > 0) await add({ kind: 'documents', name, count: batch.length }, Buffer.concat(batch));
      [batch, bytes] = [[], 0];
    };
    try {
      const cursor = collection.find<Uint8Array>({}, { session, raw: true, batchSize: 100_000 });
      while (await cursor.hasNext()) {
        for (const raw of cursor.readBufferedDocuments()) {
          batch.push(raw);
          if ((bytes += raw.length) >= PART_BYTES) await flush();
        }
      }
    } catch (error) {
      if (!(error instanceof MongoServerError && error.code === SNAPSHOT_TOO_OLD)) throw error;
      const remedy = `give it longer with --snapshot-minutes, or raise ${HISTORY}`;
      throw new Error(`MongoDB dropped its snapshot before ${name} was read; ${remedy}.`, { cause: error });
    }
    await flush();
  }
}

/** The first collection that has a document. */
export async function usedCollection(db: Db): Promise<string | undefined> {
  for (const { name } of await db.listCollections({}, { nameOnly: true }).toArray())
    if (await db.collection(name).findOne({}, { projection: { _id: 1 } })) return name;
  return undefined;
}

export async function loadDocuments(db: Db, name: string, body: Buffer): Promise<void> {
  const documents: Document[] = [];
  for (let at = 0; at < body.length;) {
    const bytes = body.subarray(at, (at += body.readInt32LE(at)));
    // As plain numbers, a whole double would come back as an integer, and a long as a double.
    documents.push(BSON.deserialize(bytes, { promoteValues: false, bsonRegExp: true }));
  }
  await insertNew(db.collection(name), documents);
}
