import { gzipSync } from 'node:zlib';
import { crc32c } from '@node-rs/crc32';
import { ATTRIBUTE, BATCH } from './batch-layout.ts';
import { NO_HEADERS, type OutgoingRecord, sizeOf } from './record.ts';

// A record this large came out of a compressed batch, and may fit its next topic only when compressed again.
const COMPRESS_ABOVE = 2 ** 20;

const varintSize = (value: number): number => (value < 64 ? 1 : Math.ceil((33 - Math.clz32(value)) / 7));
const fieldSize = (bytes: Buffer | null): number => (bytes ? varintSize(bytes.length) + bytes.length : 1);

function writeVarint(buffer: Buffer, at: number, value: number): number {
  let zigzag = (value << 1) ^ (value >> 31);
  for (; zigzag > 0x7f; zigzag >>>= 7) buffer[at++] = (zigzag & 0x7f) | 0x80;
  buffer[at] = zigzag;
  return at + 1;
}

function writeField(buffer: Buffer, at: number, bytes: Buffer | null): number {
  const start = writeVarint(buffer, at, bytes?.length ?? -1);
  if (!bytes) return start;
  buffer.set(bytes, start);
  return start + bytes.length;
}

/** One partition's records as a record batch, written in one pass into one buffer. */
export function encodeBatch(records: OutgoingRecord[], now: number): Buffer {
  let batch = Buffer.allocUnsafe(records.reduce((size, record) => size + sizeOf(record), BATCH.records));
  let at = BATCH.records;
  for (const [index, { key, value, headers = NO_HEADERS }] of records.entries()) {
    let length = 2 + varintSize(index) + fieldSize(key) + fieldSize(value) + varintSize(headers.length);
    for (const [name, bytes] of headers) length += fieldSize(Buffer.from(name)) + fieldSize(bytes);

    at = writeVarint(batch, at, length);
    at = batch.writeUInt16BE(0, at); // No attributes, and the batch's own time.
    at = writeVarint(batch, at, index);
    at = writeField(batch, writeField(batch, at, key), value);
    at = writeVarint(batch, at, headers.length);
    for (const [name, bytes] of headers)
      at = writeField(batch, writeField(batch, at, Buffer.from(name)), bytes);
  }

  const compress = at > COMPRESS_ABOVE;
  batch = compress
    ? Buffer.concat([batch.subarray(0, BATCH.records), gzipSync(batch.subarray(BATCH.records, at))])
    : batch.subarray(0, at);

  batch.writeBigInt64BE(0n, BATCH.baseOffset);
  batch.writeInt32BE(batch.length - BATCH.leaderEpoch, BATCH.length);
  batch.writeInt32BE(-1, BATCH.leaderEpoch);
  batch.writeInt8(2, BATCH.magic);
  batch.writeInt16BE(compress ? ATTRIBUTE.gzip : 0, BATCH.attributes);
  batch.writeInt32BE(records.length - 1, BATCH.lastOffsetDelta);
  batch.writeBigInt64BE(BigInt(now), BATCH.firstTimestamp);
  batch.writeBigInt64BE(BigInt(now), BATCH.maxTimestamp);
  batch.fill(0xff, BATCH.producerId, BATCH.count); // No producer id, epoch or sequence.
  batch.writeInt32BE(records.length, BATCH.count);
  batch.writeUInt32BE(crc32c(batch.subarray(BATCH.attributes)), BATCH.crc);
  return batch;
}
