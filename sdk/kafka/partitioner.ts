const MIX = 0x5bd1e995;

/** The partition that Kafka's Java client picks for a key: murmur2 with its seed. */
export function partitionFor(key: Buffer, partitions: number): number {
  const tail = key.length & ~3;
  let hash = 0x9747b28c ^ key.length;
  for (let at = 0; at < tail; at += 4) {
    const word = Math.imul(key.readInt32LE(at), MIX);
    hash = Math.imul(hash, MIX) ^ Math.imul(word ^ (word >>> 24), MIX);
  }
  if (tail < key.length) hash = Math.imul(hash ^ key.readUIntLE(tail, key.length - tail), MIX);
  hash = Math.imul(hash ^ (hash >>> 13), MIX);
  return ((hash ^ (hash >>> 15)) & 0x7fffffff) % partitions;
}
