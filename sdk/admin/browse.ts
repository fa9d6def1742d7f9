import { PermanentError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import type { Codec } from '../kafka/codec.ts';
import { type ReadEvent, readEvents, type ReadOptions } from '../kafka/events.ts';
import { offsetsAt } from '../kafka/offsets.ts';

export interface BrowseOptions extends Pick<ReadOptions, 'key' | 'keyPrefix' | 'until'> {
  limit: number;
  cursor?: string;
}

export interface EventPage {
  items: ReadEvent<unknown>[];
  next: string | null;
}

// In records of each partition. A look costs a connection and may fetch past its end, so each goes deeper.
const FIRST_DEPTH = 2000;
const LAST_DEPTH = 32_000;
const SEARCH_MS = 2000;

/** A page of a topic, newest first. A search for a rare key may give an empty page that has a `next`. */
export async function browse(
  cluster: Cluster,
  codec: Codec,
  topic: string,
  { limit, cursor, key, keyPrefix, until }: BrowseOptions,
): Promise<EventPage> {
  if (cursor && !/^\d{1,15}(-\d{1,15})*$/.test(cursor))
    throw new PermanentError('cursor: pass the "next" of the page before.');
  const starts = await offsetsAt(cluster, cluster.named(topic), 'earliest');
  const ends = await offsetsAt(cluster, cluster.named(topic), until ? until.getTime() + 1 : 'latest');
  const given = cursor?.split('-').map(Number) ?? ends;
  let before = ends.map((end, partition) => Math.min(end, given[partition] ?? 0));
  let last = key !== undefined || keyPrefix ? FIRST_DEPTH : limit;
  const items: ReadEvent<unknown>[] = [];
  const hasMore = (): boolean => before.some((offset, partition) => offset > starts[partition]!);

  for (const deadline = Date.now() + SEARCH_MS; items.length < limit && hasMore() && Date.now() < deadline;) {
    // One more than a page of each partition, which shows where the next page starts.
    const tails = before.map((): ReadEvent<unknown>[] => []);
    for await (const batch of readEvents(cluster, codec, topic, { before, last, key, keyPrefix })) {
      const { partition } = batch[0]!;
      tails[partition] = [...tails[partition]!, ...batch].slice(-limit - 1);
    }
    const newest = (tail: ReadEvent<unknown>[]): number => tail.at(-1)?.receivedAt ?? -Infinity;
    while (items.length < limit && tails.some((tail) => tail.length > 0))
      items.push(tails.reduce((best, tail) => (newest(tail) > newest(best) ? tail : best)).pop()!);
    before = before.map((offset, partition) => {
      const left = tails[partition]!.at(-1);
      return left ? left.offset + 1 : Math.max(0, offset - last);
    });
    last = Math.min(4 * last, LAST_DEPTH);
  }
  return { items, next: hasMore() ? before.join('-') : null };
}
