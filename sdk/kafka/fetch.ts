import Decoder from 'kafkajs/src/protocol/decoder.js';
import type { Cluster } from './cluster.ts';
import type { AbortedTransaction } from './decode-batches.ts';
import { check, exchange } from './protocol.ts';

export interface FetchSizes {
  maxBytes: number;
  partitionBytes: number;
  maxWaitMs?: number;
}

export interface FetchedPartition {
  partition: number;
  errorCode: number;
  /** The offset after the last committed record. */
  end: number;
  aborted: AbortedTransaction[];
  data: Buffer;
}

// Records end the wait at once, so a long one only makes an idle reader cheap.
const MAX_WAIT_MS = 5000;

/** One fetch from one broker. The records stay bytes: kafkajs spends a promise and a dozen objects on each. */
export async function fetchFrom(
  cluster: Cluster,
  leader: string | undefined,
  topic: string,
  positions: [partition: number, offset: number][],
  { maxBytes, partitionBytes, maxWaitMs = MAX_WAIT_MS }: FetchSizes,
): Promise<FetchedPartition[]> {
  const partitions = positions.map(([partition, fetchOffset]) => ({
    partition,
    fetchOffset,
    maxBytes: partitionBytes,
  }));
  const body = { maxWaitTime: maxWaitMs, minBytes: 1, maxBytes, topics: [{ topic, partitions }] };
  const answer = await cluster.send<ReturnType<typeof decode>>(
    leader,
    exchange('Fetch', body, { response: { decode } }),
    { heldMs: maxWaitMs },
  );
  check(answer, `a read of ${topic}`);
  return answer.partitions;
}

function decode(bytes: Buffer): {
  clientSideThrottleTime: number;
  errorCode: number;
  partitions: FetchedPartition[];
} {
  const decoder = new Decoder(bytes);
  const clientSideThrottleTime = decoder.readInt32();
  const errorCode = decoder.readInt16();
  decoder.readInt32(); // The fetch session, which is not used.
  const topics = decoder.readArray(() => {
    decoder.readString();
    return decoder.readArray(() => decodePartition(decoder));
  });
  return { clientSideThrottleTime, errorCode, partitions: topics.flat() };
}

function decodePartition(decoder: Decoder): FetchedPartition {
  const partition = decoder.readInt32();
  const errorCode = decoder.readInt16();
  decoder.readInt64(); // The high watermark, which counts open transactions too.
  const end = Number(decoder.readInt64());
  decoder.readInt64(); // The log's start.
  const aborted = decoder.readArray(() => ({
    producerId: decoder.readInt64().toString(),
    firstOffset: Number(decoder.readInt64()),
  }));
  decoder.readInt32(); // The preferred replica.
  return { partition, errorCode, end, aborted, data: decoder.readBytes() ?? Buffer.alloc(0) };
}
