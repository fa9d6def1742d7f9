import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline as connectStreams } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { BSON } from 'mongodb';

/** A backup is gzip over: a line with this word and the format's version, its parts, and an empty part. */
const MAGIC = 'milepost-backup';
const FORMAT = 1;
const FIRST_LINE = Buffer.from(`${MAGIC} ${FORMAT}\n`);

/** In the file: the lengths of head and body, four bytes each, then the head as BSON, and the body. */
export interface Part<Head> {
  head: Head;
  body: Buffer;
}

export type AddPart<Head> = (head: Head, body?: Buffer) => Promise<void>;

const LENGTHS_BYTES = 8;
// Far above a batch of MongoDB's or Kafka's.
const MAX_PART_BYTES = 256 * 2 ** 20;
const CHUNK_BYTES = 2 ** 20;

/** The file appears whole or not at all, and only its owner can read it. */
export async function writeArchive<Head extends object>(
  path: string,
  signal: AbortSignal,
  fill: (add: AddPart<Head>) => Promise<void>,
): Promise<void> {
  if (existsSync(path)) throw new Error(`${path} exists already; name another file.`);
  const partial = `${path}.${process.pid}.partial`;
  const gzip = createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES });
  const written = pipeline(gzip, createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true }), {
    signal,
  });
  // A write that waits for room is never called back once the file has failed.
  let wake = (): void => {};
  const over = written.catch(() => wake());

  async function write(bytes: Buffer): Promise<void> {
    if (!gzip.destroyed) await new Promise<void>((resolve) => gzip.write(bytes, (wake = () => resolve())));
    if (gzip.destroyed) await written;
  }

  try {
    await write(FIRST_LINE);
    await fill((head, body = Buffer.alloc(0)) => {
      const encoded = BSON.serialize(head, { ignoreUndefined: true });
      const lengths = Buffer.alloc(LENGTHS_BYTES);
      lengths.writeUInt32BE(body.length, lengths.writeUInt32BE(encoded.length));
      return write(Buffer.concat([lengths, encoded, body]));
    });
    gzip.end(Buffer.alloc(LENGTHS_BYTES));
    await written;
    await rename(partial, path);
  } finally {
    gzip.destroy();
    await over;
    await rm(partial, { force: true });
  }
}

/** Ends without an error only after the last part, and after gzip's checksum has matched. */
export async function* readArchive<Head>(path: string): AsyncGenerator<Part<Head>> {
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  connectStreams(createReadStream(path, { highWaterMark: CHUNK_BYTES }), gunzip, () => {});
  const chunks = gunzip[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  const foreign = new Error(`${path} is not a Milepost backup; name a file that "milepost backup" wrote.`);
  const damaged = new Error(`${path} is cut short or damaged; copy it again, or take another backup.`);
  let rest: Buffer = Buffer.alloc(0);

  /** Fewer bytes only at the end. */
  async function take(length: number): Promise<Buffer> {
    const pieces = [rest];
    for (let have = rest.length; have < length; have += pieces.at(-1)!.length) {
      const { value } = await chunks.next().catch((error: NodeJS.ErrnoException) => {
        if (!error.code?.startsWith('Z_')) throw new Error(`Cannot read ${path}: ${error.message}`);
        throw error.message === 'incorrect header check' ? foreign : damaged;
      });
      if (!value) break;
      pieces.push(value);
    }
    const bytes = pieces.length > 1 ? Buffer.concat(pieces) : rest;
    rest = bytes.subarray(length);
    return bytes.subarray(0, length);
  }
  async function exactly(length: number): Promise<Buffer> {
    const bytes = length <= MAX_PART_BYTES && (await take(length));
    if (!bytes || bytes.length < length) throw damaged;
    return bytes;
  }
  function headOf(bytes: Buffer): Head {
    try {
      return BSON.deserialize(bytes) as Head;
    } catch {
      throw damaged;
    }
  }

  try {
    const line = (await take(FIRST_LINE.length)).toString();
    if (!line.startsWith(`${MAGIC} `)) throw foreign;
    if (line !== FIRST_LINE.toString())
      throw new Error(
        `${path} is in another format than ${FORMAT}; restore it with the release that wrote it.`,
      );
    for (let lengths; (lengths = await exactly(LENGTHS_BYTES)).readUInt32BE() > 0;) {
      const head = headOf(await exactly(lengths.readUInt32BE()));
      yield { head, body: await exactly(lengths.readUInt32BE(4)) };
    }
    if ((await take(1)).length > 0) throw damaged;
  } finally {
    gunzip.destroy();
  }
}
