import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';

// Loaded on first use: most programs never meet a compressed batch.
const load = createRequire(import.meta.url);

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** Java's producer frames snappy in blocks; librdkafka sends one bare block. */
function unsnappy(bytes: Buffer): Buffer {
  const { uncompressSync } = load('snappy') as typeof import('snappy');
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return uncompressSync(bytes) as Buffer;
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEADER_BYTES; at < bytes.length;) {
    const end = at + 4 + bytes.readUInt32BE(at);
    blocks.push(uncompressSync(bytes.subarray(at + 4, end)) as Buffer);
    at = end;
  }
  return Buffer.concat(blocks);
}

/** By the codec's number in a batch's attributes. */
export function decompress(codec: number, bytes: Buffer): Buffer {
  switch (codec) {
    case 0:
      return bytes;
    case 1:
      return gunzipSync(bytes);
    case 2:
      return unsnappy(bytes);
    case 3:
      return (load('lz4-napi') as typeof import('lz4-napi')).decompressFrameSync(bytes);
    default:
      return Buffer.from((load('fzstd') as typeof import('fzstd')).decompress(bytes));
  }
}
