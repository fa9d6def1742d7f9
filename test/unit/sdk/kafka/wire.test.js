import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { Partitioners } from 'kafkajs';
import { compressFrameSync } from 'lz4-napi';
import { compressSync } from 'snappy';
import { expect, test } from 'vitest';
import { decompress } from '../../../../sdk/kafka/compression.ts';
import { decodeBatches } from '../../../../sdk/kafka/decode-batches.ts';
import { encodeBatch } from '../../../../sdk/kafka/encode-batch.ts';
import { partitionFor } from '../../../../sdk/kafka/partitioner.ts';
import { FetchedRecord } from '../../../../sdk/kafka/record.ts';
import { fromRecord, toRecord } from '../../../../sdk/stage/envelope.ts';

const bytes = fc.uint8Array({ maxLength: 300, size: 'max' }).map((array) => Buffer.from(array));
const field = fc.option(bytes);
const record = fc.record(
  {
    key: field,
    value: field,
    headers: fc.array(fc.tuple(fc.string({ unit: 'grapheme' }), field), { maxLength: 3 }),
  },
  { noNullPrototype: true },
);
const holds = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 50 });
const decode = (batch, from = 0) => decodeBatches(batch, from, [], Infinity);

test("keys land where kafkajs's Java-compatible partitioner puts them", () => {
  holds(bytes, fc.integer({ min: 1, max: 50 }), (key, length) => {
    const partitionMetadata = Array.from({ length }, (_, partitionId) => ({ partitionId, leader: 0 }));
    const expected = Partitioners.DefaultPartitioner()({ topic: 't', partitionMetadata, message: { key } });
    expect(partitionFor(key, length)).toBe(expected);
  });
});

test('records come back from a batch as they went in', () => {
  holds(fc.array(record, { minLength: 1 }), (records) => {
    const decoded = decode(encodeBatch(records, 5)).records;
    expect(decoded.map(({ key, value, headers }) => ({ key, value, headers }))).toEqual(records);
  });
});

test('a batch that is cut short waits, and one that compaction emptied is passed', () => {
  const batch = encodeBatch([{ key: null, value: Buffer.from('a') }], 5);
  expect(decode(batch.subarray(0, -1))).toMatchObject({ records: [], next: 0 });
  batch.writeInt32BE(0, 57);
  expect(decode(batch)).toMatchObject({ records: [], next: 1 });
});

test("snappy is read bare and in Java's frames", () => {
  const block = compressSync('milepost');
  const framed = Buffer.concat([Buffer.from([0, 0, 0, block.length]), block]);
  const header = Buffer.from('82534e41505059000000000100000001', 'hex');
  expect(String(decompress(2, block))).toBe('milepost');
  expect(String(decompress(2, Buffer.concat([header, framed, framed])))).toBe('milepostmilepost');
});

test('an envelope keeps any record whole, and is never a tombstone', () => {
  holds(record, (original) => {
    const envelope = { topic: 't', partition: 1, offset: 2, timestamp: 3, ...original };
    const stored = { id: 'id', envelope, progress: { attempts: 1, dueAt: 4 } };
    expect(fromRecord(FetchedRecord.of(toRecord('g.dlq', stored)))).toEqual(stored);
  });
});

test.each([
  ['gzip', 1, gzipSync('milepost')],
  ['lz4', 3, compressFrameSync(Buffer.from('milepost'))],
  ['zstd', 4, Buffer.concat([Buffer.from('28b52ffd2008410000', 'hex'), Buffer.from('milepost')])],
])('%s is read', (_name, codec, compressed) => {
  expect(String(decompress(codec, compressed))).toBe('milepost');
});
