import { NotFoundError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { decodeBatches } from '../kafka/decode-batches.ts';
import { fetchFrom } from '../kafka/fetch.ts';
import { offsetsAt, type Position } from '../kafka/offsets.ts';
import { readCommitNote } from '../stage/committer.ts';
import type { PartitionReport } from './reports.ts';

export type Bounds = (topic: string) => Promise<{ starts: number[]; ends: number[] }>;

/** Groups share topics, so one look at them asks for each topic's bounds once. */
export function boundsNow(cluster: Cluster): Bounds {
  const known = new Map<string, ReturnType<Bounds>>();
  const ask = async (topic: string): ReturnType<Bounds> => {
    try {
      return {
        starts: await offsetsAt(cluster, topic, 'earliest'),
        ends: await offsetsAt(cluster, topic, 'latest'),
      };
    } catch (error) {
      if (error instanceof NotFoundError) return { starts: [], ends: [] };
      throw error;
    }
  };
  return (topic) => known.get(topic) ?? known.set(topic, ask(topic)).get(topic)!;
}

export async function measure(positions: Position[], bounds: Bounds): Promise<PartitionReport[]> {
  const reports: PartitionReport[] = [];
  for (const { topic, partition, offset, metadata } of positions) {
    const { starts, ends } = await bounds(topic);
    const [start, end] = [starts[partition] ?? 0, Math.max(offset, ends[partition] ?? 0)];
    const expired =
      (metadata === undefined ? 0 : Math.max(0, start - offset)) || readCommitNote(metadata)?.expired;
    reports.push({ topic, partition, offset, end, lag: end - Math.max(start, offset), expired });
  }
  return reports.sort(
    (one, other) => one.topic.localeCompare(other.topic) || one.partition - other.partition,
  );
}

/** What a member has said is wrong, with its commits. */
export const troubleIn = (positions: Position[]): string | undefined =>
  positions.map(({ metadata }) => readCommitNote(metadata)?.trouble).find(Boolean);

/** The age of the oldest record that is not settled. */
export async function secondsBehind(cluster: Cluster, partitions: PartitionReport[]): Promise<number> {
  let ageMs = 0;
  for (const { topic, partition, end, lag } of partitions.filter((each) => each.lag > 0)) {
    // Asked for one byte, a broker sends just the first batch.
    const sizes = { maxBytes: 1, partitionBytes: 1, maxWaitMs: 0 };
    const [fetched] = await cluster.retrying(async () =>
      fetchFrom(cluster, (await cluster.leaders(topic))[partition], topic, [[partition, end - lag]], sizes),
    );
    const first = fetched && decodeBatches(fetched.data, end - lag, [], 1).records[0];
    if (first) ageMs = Math.max(ageMs, Date.now() - first.timestamp);
  }
  return Math.round(ageMs / 100) / 10;
}
