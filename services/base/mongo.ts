import {
  type Collection,
  type CreateCollectionOptions,
  type Db,
  type Document,
  type Filter,
  MongoAPIError,
  MongoBulkWriteError,
  MongoClient,
  MongoClientClosedError,
  MongoError,
  MongoNotConnectedError,
  MongoServerClosedError,
  MongoServerError,
  MongoTopologyClosedError,
  ReadConcern,
} from 'mongodb';
import { describeError } from '../../sdk/index.ts';
import { SettingsError } from './settings.ts';

const PATIENCE_MS = 5000;
const DUPLICATE_KEY = 11000;
const NAMESPACE_EXISTS = 48;
const UNAUTHORISED = 13;
const LOGIN_FAILED = 18;
const OUT_OF_DISK = 14031;

// Unreachable, stepping down, shutting down, out of disk, not yet replicated, or no longer letting us in.
const OUTAGE_CODES = new Set([
  6, 7, 13, 18, 24, 50, 64, 89, 91, 133, 134, 189, 202, 262, 9001, 10107, 11600, 11602, 13435, 13436, 14031,
  // A router has lost a shard, or cannot keep up with ranges that move.
  63, 70, 82, 83, 150, 13388,
]);

// The driver files these under misuse, but the operation was sound.
const CLOSED = [
  MongoClientClosedError,
  MongoNotConnectedError,
  MongoServerClosedError,
  MongoTopologyClosedError,
];

export function openMongo(uri: string): { mongo: MongoClient; db: Db } {
  const mongo = newClient(uri);
  // The driver's own default is "test".
  const named = /^[^/]+\/\/[^/]+\/[^?]/.test(uri);
  // Whatever the URI asks for: a write that is rolled back is lost, and a stale read sends a mail again.
  // A write is skipped when a read finds it done, so reads too see only what no failover takes back.
  const safely = {
    writeConcern: { w: 'majority' },
    readConcern: new ReadConcern('majority'),
    readPreference: 'primary',
  } as const;
  return { mongo, db: mongo.db(named ? undefined : 'milepost', safely) };
}

function newClient(uri: string): MongoClient {
  try {
    return new MongoClient(uri, {
      // A server that hangs is noticed well within a handler's time, and so counts as an outage.
      serverSelectionTimeoutMS: PATIENCE_MS,
      connectTimeoutMS: PATIENCE_MS,
      heartbeatFrequencyMS: PATIENCE_MS,
      ignoreUndefined: true,
    });
  } catch (error) {
    // The driver quotes the URI, or the part of it that it took for a host.
    const words = describeError(error);
    const quotes = /mongodb(\+srv)?:|Unable to parse|Invalid URL/.test(words);
    throw new SettingsError(
      `MONGODB_URI: ${quotes ? 'it must be mongodb://USER:PASSWORD@HOST:PORT/DATABASE' : words}`,
    );
  }
}

/** What keeps us from MongoDB and what to do about it, for the operator. */
export function explainMongoOutage(error: unknown): { problem: string; remedy: string } {
  const words = describeError(error).replace(/\.$/, '');
  const { code } = error as MongoError;
  if (code === LOGIN_FAILED)
    return {
      problem: 'MongoDB refused the username or password.',
      remedy: 'Check them, and authSource, in MONGODB_URI.',
    };
  if (code === UNAUTHORISED)
    return {
      // The rest of the words is the command, with its data.
      problem: `MongoDB refused access: ${words.replace(/ to execute command .*/s, '')}.`,
      remedy: 'Name a user in MONGODB_URI that has the role readWrite on the database.',
    };
  if (code === OUT_OF_DISK)
    return { problem: `MongoDB's disk is full: ${words}.`, remedy: 'Free some space.' };
  if (/certificate/i.test(words))
    return {
      problem: `MongoDB's certificate is not trusted, or ours is refused: ${words}.`,
      remedy: 'Check tlsCAFile and tlsCertificateKeyFile in MONGODB_URI.',
    };
  return {
    problem: `MongoDB is unavailable: ${words}.`,
    remedy: 'Start it, or check the hosts, replicaSet and tls in MONGODB_URI.',
  };
}

/** Whether MongoDB is failing everyone, as opposed to refusing this one operation. */
export function isMongoOutage(error: unknown): boolean {
  if (error instanceof MongoBulkWriteError) {
    // A bulk write wraps whatever stopped it, also a broken connection or a document that cannot be encoded.
    if (error.errorResponse instanceof Error) return isMongoOutage(error.errorResponse);
    if (error.result.getWriteConcernError()) return true;
    return [error, error.writeErrors].flat().some(({ code }) => OUTAGE_CODES.has(Number(code)));
  }
  if (error instanceof MongoServerError) return OUTAGE_CODES.has(Number(error.code));
  if (CLOSED.some((kind) => error instanceof kind)) return true;
  return error instanceof MongoError && !(error instanceof MongoAPIError);
}

export const isDuplicate = (error: unknown): boolean =>
  error instanceof MongoServerError && error.code === DUPLICATE_KEY;

/** Inserts what is not there yet, and gives back the rest. Inserts are ten times quicker than upserts. */
export async function insertNew<Doc extends Document, Given extends Doc>(
  collection: Collection<Doc>,
  documents: Given[],
): Promise<Given[]> {
  if (documents.length === 0) return [];
  try {
    await collection.insertMany(documents as never[], { ordered: false });
    return [];
  } catch (error) {
    const refusals =
      error instanceof MongoBulkWriteError && !error.result.getWriteConcernError()
        ? [error.writeErrors].flat()
        : [];
    if (refusals.length === 0 || refusals.some(({ code }) => code !== DUPLICATE_KEY)) throw error;
    return refusals.map(({ index }) => documents[index]!);
  }
}

/** For a collection that grows large. */
export async function createCompressed(
  db: Db,
  name: string,
  options?: CreateCollectionOptions,
): Promise<void> {
  await db
    .createCollection(name, {
      ...options,
      storageEngine: { wiredTiger: { configString: 'block_compressor=zstd' } },
    })
    .catch((error: unknown) => {
      if (!(error instanceof MongoServerError && error.code === NAMESPACE_EXISTS)) throw error;
    });
}

/**
 * Stored in the order of its ids, which spares it an index and keeps ranges together. Never for one that is
 * read by a list of ids (`$in`, `findAll`, `revise`): MongoDB then scans all from the lowest to the highest.
 */
export const createClustered = (db: Db, name: string): Promise<void> =>
  createCompressed(db, name, { clusteredIndex: { key: { _id: 1 }, unique: true } });

/** The first ids, in order. A limit of 0 gives all. */
export async function idsOf<Doc extends { _id: string }>(
  collection: Collection<Doc>,
  filter: Filter<Doc>,
  limit: number,
  hint?: Document,
): Promise<string[]> {
  const options = {
    projection: { _id: 1 },
    sort: { _id: 1 },
    limit,
    batchSize: limit || undefined,
    hint,
  } as const;
  return (await collection.find(filter, options).toArray()).map(({ _id }) => _id as string);
}

/** MongoDB's order of text, which is not JavaScript's. */
export const byBytes = (one: string, other: string): number => Buffer.from(one).compare(Buffer.from(other));

/** The range of all text that starts with a prefix, which must end in an ASCII character. */
export const startingWith = (prefix: string): { $gte: string; $lt: string } => ({
  $gte: prefix,
  $lt: prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1),
});
