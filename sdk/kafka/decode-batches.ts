import { ATTRIBUTE, BATCH } from './batch-layout.ts';
import { decompress } from './compression.ts';
import { FetchedRecord, type Header, RECEIVED_AT_HEADER } from './record.ts';

export interface AbortedTransaction {
  producerId: string;
  firstOffset: number;
}

export interface Decoded {
  records: FetchedRecord[];
  /** The offset to fetch next. It passes transaction markers and emptied batches too. */
  next: number;
  /** The records' size when uncompressed. */
  bytes: number;
}

class Cursor {
  at = 0;
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  varint(): number {
    let byte = this.bytes[this.at++]!;
    const negative = byte & 1;
    let magnitude = (byte & 0x7f) >> 1;
    for (let scale = 64; byte & 0x80; scale *= 128) {
      byte = this.bytes[this.at++]!;
      magnitude += (byte & 0x7f) * scale;
    }
    return negative ? -magnitude - 1 : magnitude;
  }

  field(): Buffer | null {
    const length = this.varint();
    return length < 0 ? null : this.bytes.subarray(this.at, (this.at += length));
  }
}

const int64 = (bytes: Buffer, at: number): number =>
  bytes.readInt32BE(at) * 2 ** 32 + bytes.readUInt32BE(at + 4);

/** The committed records from offset `from` on. Stops after about `maxBytes`, however well they were compressed. */
export function decodeBatches(
  data: Buffer,
  from: number,
  aborted: AbortedTransaction[],
  maxBytes: number,
): Decoded {
  const decoded: Decoded = { records: [], next: from, bytes: 0 };
  const open = [...aborted];

  for (let start = 0; start + BATCH.records <= data.length && decoded.bytes < maxBytes;) {
    const end = start + BATCH.leaderEpoch + data.readInt32BE(start + BATCH.length);
    if (end > data.length) break; // The broker cuts the last batch at the size limit.
    const batch = data.subarray(start, (start = end));
    const baseOffset = int64(batch, BATCH.baseOffset);
    const attributes = batch.readInt16BE(BATCH.attributes);
    decoded.next = Math.max(from, baseOffset + batch.readInt32BE(BATCH.lastOffsetDelta) + 1);

    if (attributes & ATTRIBUTE.transactional) {
      const producerId = String(batch.readBigInt64BE(BATCH.producerId));
      const index = open.findIndex(
        (each) => each.producerId === producerId && each.firstOffset <= baseOffset,
      );
      if (index >= 0 && attributes & ATTRIBUTE.control) open.splice(index, 1);
      if (index >= 0) continue;
    }
    if (!(attributes & ATTRIBUTE.control)) decodeRecords(batch, from, decoded);
  }
  return decoded;
}

function decodeRecords(batch: Buffer, from: number, into: Decoded): void {
  const attributes = batch.readInt16BE(BATCH.attributes);
  const baseOffset = int64(batch, BATCH.baseOffset);
  const appendTime = (attributes & ATTRIBUTE.appendTime) !== 0;
  const baseTime = int64(batch, appendTime ? BATCH.maxTimestamp : BATCH.firstTimestamp);
  const cursor = new Cursor(decompress(attributes & ATTRIBUTE.compression, batch.subarray(BATCH.records)));
  into.bytes += cursor.bytes.length;

  for (let left = batch.readInt32BE(BATCH.count); left > 0; left--) {
    const record = new FetchedRecord(cursor.bytes);
    cursor.varint(); // The record's length.
    cursor.at++; // Its unused attributes.
    const timeDelta = cursor.varint();
    record.timestamp = appendTime ? baseTime : baseTime + timeDelta;
    record.offset = baseOffset + cursor.varint();
    record.keyLength = cursor.varint();
    record.keyStart = cursor.at;
    cursor.at += Math.max(0, record.keyLength);
    record.valueLength = cursor.varint();
    record.valueStart = cursor.at;
    cursor.at += Math.max(0, record.valueLength);
    const length = cursor.varint();
    if (length > 0) {
      record.headers = Array.from({ length }, (): Header => [String(cursor.field()), cursor.field()]);
      if (record.headers.at(-1)![0] === RECEIVED_AT_HEADER) takeFirstReceipt(record);
    }
    if (record.offset >= from) into.records.push(record);
  }
}

/** Erasures and fixes without a time go by the time of receipt. It can only move back, never ahead. */
function takeFirstReceipt(record: FetchedRecord): void {
  const at = Number(record.headers.pop()![1]?.toString());
  if (Number.isSafeInteger(at) && at > 0 && at < record.timestamp) record.timestamp = at;
}
