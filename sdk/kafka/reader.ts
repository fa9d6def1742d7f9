import { OutageError } from '../errors.ts';
import { pause, probeDelay } from '../waiting.ts';
import { Cluster } from './cluster.ts';
import type { KafkaSettings } from './connection.ts';
import { type Decoded, decodeBatches } from './decode-batches.ts';
import { type FetchedPartition, fetchFrom, type FetchSizes } from './fetch.ts';
import { offsetsAt } from './offsets.ts';
import { check, codes } from './protocol.ts';

export interface Reading {
  /** The name in Kafka. */
  topic: string;
  /** The first offset to read, by partition. */
  from: Iterable<[partition: number, offset: number]>;
  /** The offsets to stop before, by partition. Without them it follows the topic, through outages too. */
  until?: number[];
  sizes?: FetchSizes;
  /** Starts with small fetches, for a caller that may want only a page. */
  slowStart?: boolean;
  /** The least time from an answer to the next fetch, unless it is behind. */
  lingerMs?: number;
  signal?: AbortSignal;
  /** Called when a position is no longer in the log. Reading goes on from the earliest record. */
  onGap?(partition: number, wanted: number, earliest: number): void;
}

export interface Chunk extends Decoded {
  partition: number;
  /** The partition's end when this was fetched. */
  end: number;
}

const DEFAULT_SIZES: FetchSizes = { maxBytes: 8 * 2 ** 20, partitionBytes: 2 ** 19 };
const SLOW_START_BYTES = 2 ** 15;
const FAILURES_BEFORE_GIVING_UP = 8;

/** Reads partitions without a group. It fetches only when asked for more, so a slow caller is the back-pressure. */
export async function* read(settings: KafkaSettings, reading: Reading): AsyncGenerator<Chunk, void> {
  const { topic, until, signal, sizes = DEFAULT_SIZES, lingerMs = 0 } = reading;
  const unfinished = ([partition, offset]: [number, number]): boolean =>
    !until || offset < (until[partition] ?? 0);
  const positions = new Map([...reading.from].filter(unfinished));
  const cluster = new Cluster(settings);
  const close = (): void => cluster.close();
  signal?.addEventListener('abort', close);

  // One fetch for each broker, so that an idle or dead broker holds up no other.
  const fetches = new Map<string | undefined, Promise<Answer>>();
  const asked = new Set<number>();
  const behind = new Set<number>();
  let failures = 0;
  let partitionBytes = reading.slowStart ? SLOW_START_BYTES : sizes.partitionBytes;
  let answeredAt = -Infinity;

  async function ask(leader: string | undefined, partitions: number[]): Promise<Answer> {
    const wanted = partitions.map((partition): [number, number] => [partition, positions.get(partition)!]);
    try {
      const restMs = lingerMs - (performance.now() - answeredAt);
      if (restMs > 0 && !partitions.some((each) => behind.has(each))) await pause(restMs, signal);
      if (signal?.aborted) return { leader, partitions, fetched: [] };
      const fetched = await fetchFrom(cluster, leader, topic, wanted, { ...sizes, partitionBytes });
      partitionBytes = Math.min(2 * partitionBytes, sizes.partitionBytes);
      if (fetched.some(({ data }) => data.length > 0)) answeredAt = performance.now();
      for (const each of fetched) {
        if (each.errorCode !== codes.offsetOutOfRange) check(each, `a read of ${topic}`);
      }
      return { leader, partitions, fetched };
    } catch (error) {
      await pause(probeDelay(failures), signal);
      return { leader, partitions, fetched: [], error: error as Error };
    }
  }

  async function nextAnswer(): Promise<FetchedPartition[]> {
    const leaders = await cluster.retrying(() => cluster.leaders(topic));
    for (const leader of new Set([...positions.keys()].map((partition) => leaders[partition]))) {
      const partitions = [...positions.keys()].filter((each) => leaders[each] === leader && !asked.has(each));
      if (fetches.has(leader) || partitions.length === 0) continue;
      // Where one partition can fill a fetch, a backlog is read in long stretches, not with scraps of the next.
      const deep =
        sizes.partitionBytes >= sizes.maxBytes ? partitions.findIndex((each) => behind.has(each)) : -1;
      if (deep >= 0) partitions.length = deep + 1;
      for (const partition of partitions) asked.add(partition);
      fetches.set(leader, ask(leader, partitions));
    }
    const { leader, partitions, fetched, error } = await Promise.race(fetches.values());
    fetches.delete(leader);
    for (const partition of partitions) asked.delete(partition);
    if (error) throw error;
    return fetched;
  }

  async function advance({
    partition,
    errorCode,
    data,
    aborted,
    end,
  }: FetchedPartition): Promise<Chunk | undefined> {
    const from = positions.get(partition)!;
    const chunk = { ...decodeBatches(data, from, aborted, 2 * sizes.partitionBytes), partition, end };
    if (errorCode === codes.offsetOutOfRange) {
      const side = new Cluster(settings);
      chunk.next = (await offsetsAt(side, topic, 'earliest').finally(() => side.close()))[partition]!;
      reading.onGap?.(partition, from, chunk.next);
    }
    if (chunk.next < end) behind.add(partition);
    else behind.delete(partition);
    if (chunk.next === from) return undefined;

    // To the back of the line: the broker fills a fetch from the first partitions asked.
    positions.delete(partition);
    if (unfinished([partition, chunk.next])) positions.set(partition, chunk.next);
    else {
      chunk.next = until![partition]!;
      chunk.records = chunk.records.filter(({ offset }) => offset < chunk.next);
    }
    return chunk;
  }

  try {
    while (positions.size > 0 && !signal?.aborted) {
      try {
        for (const fetched of await nextAnswer()) {
          const chunk = await advance(fetched);
          if (chunk && !signal?.aborted) yield chunk;
        }
        failures = 0;
      } catch (error) {
        if (signal?.aborted) return;
        if (!(error instanceof OutageError) || (++failures > FAILURES_BEFORE_GIVING_UP && until)) throw error;
        cluster.forget();
      }
    }
  } finally {
    signal?.removeEventListener('abort', close);
    close();
  }
}

interface Answer {
  leader: string | undefined;
  partitions: number[];
  fetched: FetchedPartition[];
  error?: Error;
}
