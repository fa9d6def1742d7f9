import type { Topic } from '../../schemas/topic.ts';
import { describeError } from '../errors.ts';
import type { Cluster } from './cluster.ts';
import type { Codec } from './codec.ts';
import { offsetsAt } from './offsets.ts';
import { read } from './reader.ts';

export interface ReadOptions {
  /** A list has an offset for each partition; one that is left out is read whole. Default: `earliest`. */
  from?: 'earliest' | 'latest' | Date | number[];
  until?: Date;
  /** In place of `until`: by partition, the offset before which to stop. */
  before?: number[];
  /** Waits for new events, where it would stop at the present end. */
  follow?: boolean;
  /** Only this many of each partition's newest records. */
  last?: number;
  key?: string;
  keyPrefix?: string;
  signal?: AbortSignal;
}

export type ReadEvent<Event> = {
  partition: number;
  offset: number;
  key: string | null;
  receivedAt: number;
} & ({ event: Event; error?: undefined } | { event?: undefined; error: string });

const SIZES = { maxBytes: 4 * 2 ** 20, partitionBytes: 4 * 2 ** 20 };

/** Reads a topic without a group, in batches. A name in place of a topic gives events as they were written. */
export async function* readEvents<Event>(
  cluster: Cluster,
  codec: Codec,
  source: Topic<Event, never> | string,
  { from = 'earliest', until, before, follow, last, key, keyPrefix, signal }: ReadOptions,
): AsyncGenerator<ReadEvent<Event>[], void> {
  const topic = cluster.named(typeof source === 'string' ? source : source.name);
  const decoder = codec.decoder(typeof source === 'string' ? undefined : source);
  const [moment, offsets] = Array.isArray(from) ? (['earliest', from] as const) : [from, []];
  const starts = await offsetsAt(cluster, topic, moment instanceof Date ? moment.getTime() : moment);
  const ends = before ?? (await offsetsAt(cluster, topic, until ? until.getTime() + 1 : 'latest'));
  const positions = starts.map((start, partition): [number, number] => [
    partition,
    Math.max(start, offsets[partition] ?? 0, ends[partition]! - (last ?? Infinity)),
  ]);

  for await (const { partition, records } of read(cluster.settings, {
    topic,
    from: positions,
    until: follow && !until && !before ? undefined : ends,
    sizes: SIZES,
    slowStart: true,
    signal,
  })) {
    const events: ReadEvent<Event>[] = [];
    for (const record of records) {
      const { offset, keyText, timestamp: receivedAt } = record;
      if ((key !== undefined && keyText !== key) || (keyPrefix && !keyText?.startsWith(keyPrefix))) continue;
      const learning = decoder.prepare(record);
      if (learning) await learning;
      try {
        events.push({ partition, offset, key: keyText, receivedAt, event: decoder.decode(record) });
      } catch (error) {
        events.push({ partition, offset, key: keyText, receivedAt, error: describeError(error) });
      }
    }
    if (events.length > 0) yield events;
  }
}
