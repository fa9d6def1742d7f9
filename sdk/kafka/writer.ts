import Encoder from 'kafkajs/src/protocol/encoder.js';
import { Batcher, MAX_BATCH_BYTES, type SendLimits } from '../batcher.ts';
import { Cluster } from './cluster.ts';
import type { KafkaSettings } from './connection.ts';
import { encodeBatch } from './encode-batch.ts';
import { partitionFor } from './partitioner.ts';
import { errorFor, exchange } from './protocol.ts';
import { type OutgoingRecord, sizeOf } from './record.ts';

interface PartitionBatch {
  topic: string;
  partition: number;
  leader?: string;
  records: OutgoingRecord[];
  error?: Error;
}

interface ProduceAnswer {
  topics: { topicName: string; partitions: { partition: number; errorCode: number }[] }[];
}

const ALL_REPLICAS = -1;
const REPLICATION_TIMEOUT_MS = 10_000;

/** Writes raw records with `acks=all`, merging calls that overlap and keeping each partition's order. */
export class Writer {
  readonly #cluster: Cluster;
  readonly #batcher: Batcher<OutgoingRecord>;

  constructor(settings: KafkaSettings, limits: SendLimits = {}) {
    this.#cluster = new Cluster(settings);
    this.#batcher = new Batcher((records) => this.#produce(records), limits);
  }

  write(records: OutgoingRecord[]): Promise<unknown> {
    const parts: Promise<void>[] = [];
    let start = 0;
    let bytes = 0;
    for (const [index, record] of records.entries()) {
      const size = sizeOf(record);
      if (index > start && bytes + size > MAX_BATCH_BYTES) {
        parts.push(this.#batcher.submit(records.slice(start, index), bytes));
        [start, bytes] = [index, 0];
      }
      bytes += size;
    }
    if (records.length > 0) parts.push(this.#batcher.submit(records.slice(start), bytes));
    return parts.length === 1 ? parts[0]! : Promise.all(parts);
  }

  async close(): Promise<void> {
    await this.#batcher.close();
    this.#cluster.close();
  }

  abort(): void {
    this.#batcher.abort();
    this.#cluster.close();
  }

  async #produce(records: OutgoingRecord[]): Promise<(Error | undefined)[]> {
    const byTopic = new Map<string, PartitionBatch[]>();
    for (const topic of new Set(records.map((record) => record.topic)))
      byTopic.set(topic, await this.#plan(topic));

    const destinations = records.map((record) => {
      const batches = byTopic.get(record.topic)!;
      const partition = record.partition ?? (record.key ? partitionFor(record.key, batches.length) : 0);
      // A partition that the metadata does not show yet has no leader, so the record waits for it.
      const batch =
        batches[partition] ?? (batches[0]!.error ? batches[0]! : unknownPartition(record, partition));
      batch.records.push(record);
      return batch;
    });

    const byLeader = new Map<string | undefined, PartitionBatch[]>();
    for (const batch of new Set(destinations)) {
      if (!batch.error) byLeader.set(batch.leader, [...(byLeader.get(batch.leader) ?? []), batch]);
    }
    await Promise.all([...byLeader].map(([leader, batches]) => this.#send(leader, batches)));

    if (destinations.some(({ error }) => error)) this.#cluster.forget();
    return destinations.map(({ error }) => error);
  }

  /** A topic that cannot be found fails its own records, and no others. */
  async #plan(topic: string): Promise<PartitionBatch[]> {
    try {
      const leaders = await this.#cluster.leaders(topic);
      return Array.from(leaders, (leader, partition) => ({ topic, partition, leader, records: [] }));
    } catch (error) {
      return [{ topic, partition: 0, records: [], error: error as Error }];
    }
  }

  async #send(leader: string | undefined, batches: PartitionBatch[]): Promise<void> {
    const request = { encode: () => encodeProduce(batches) };
    try {
      const answer = await this.#cluster.send<ProduceAnswer>(leader, exchange('Produce', {}, { request }));
      for (const batch of batches) {
        const { errorCode } = answer.topics
          .find(({ topicName }) => topicName === batch.topic)!
          .partitions.find(({ partition }) => partition === batch.partition)!;
        if (errorCode !== 0) batch.error = errorFor(errorCode, `a write to ${batch.topic}`);
      }
    } catch (error) {
      for (const batch of batches) batch.error = error as Error;
    }
  }
}

function unknownPartition({ topic }: OutgoingRecord, partition: number): PartitionBatch {
  return { topic, partition, records: [] };
}

export function encodeProduce(batches: PartitionBatch[]): object {
  const topics = new Set(batches.map(({ topic }) => topic));
  const encoder = new Encoder().writeString(null).writeInt16(ALL_REPLICAS).writeInt32(REPLICATION_TIMEOUT_MS);
  encoder.writeInt32(topics.size);
  for (const topic of topics) {
    const ofTopic = batches.filter((batch) => batch.topic === topic);
    encoder.writeString(topic).writeInt32(ofTopic.length);
    for (const { partition, records } of ofTopic) {
      encoder.writeInt32(partition).writeBytes(encodeBatch(records, Date.now()));
    }
  }
  return encoder;
}
