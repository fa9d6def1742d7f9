import type { Cluster } from '../kafka/cluster.ts';
import { offsetsAt } from '../kafka/offsets.ts';
import { read } from '../kafka/reader.ts';
import { FetchedRecord } from '../kafka/record.ts';
import { collect, keepWhole } from './compacted.ts';
import { Entry, type Source } from './entry.ts';
import { fromRecord, originOf, retryTopicOf, type Stored } from './envelope.ts';
import type { Journal } from './journal.ts';

/** What the journal held at the start, which a source may deliver again. */
export class Loaded {
  /** By topic and partition, then by offset. */
  readonly #ids = new Map<string, Map<number, string>>();

  add({ id, envelope: { topic, partition, offset } }: Stored): void {
    const place = `${topic}:${partition}`;
    this.#ids.set(place, (this.#ids.get(place) ?? new Map<number, string>()).set(offset, id));
  }

  /** A test for the entries of one partition, if it has any here. */
  of(topic: string, partition: number): ((entry: Entry) => boolean) | undefined {
    const ids = this.#ids.get(`${topic}:${partition}`);
    return ids && ((entry) => ids.has(entry.offset) && ids.get(entry.offset) === originOf(entry.envelope));
  }
}

interface JournalReading {
  group: string;
  partitions: number[];
  journal: Journal;
  sources: Source[];
  signal: AbortSignal;
  schedule(entry: Entry): void;
}

/** Takes in what waits on a group's retry topic. `follow` then goes on, for replayed and requeued events. */
export async function readJournal(
  cluster: Cluster,
  reading: JournalReading,
): Promise<{ loaded: Loaded; follow: () => Promise<void> }> {
  const { group, partitions, journal, sources, signal } = reading;
  const topic = cluster.named(retryTopicOf(group));
  const ends = await offsetsAt(cluster, topic, 'latest');
  const between = (starts: number[], until?: number[]): ReturnType<typeof read> =>
    read(cluster.settings, {
      topic,
      from: partitions.map((each) => [each, starts[each] ?? 0]),
      until,
      signal,
    });

  function admit({ id, envelope, progress }: Stored): void {
    // An event of a topic that the stage no longer reads stays in the journal, where operators see it.
    const source = sources.find((each) => each.topic.name === envelope.topic);
    if (!source || journal.has(id)) return;
    const entry = new Entry(source, envelope.partition, FetchedRecord.of(envelope));
    entry.progress = progress;
    journal.adopt(entry, id);
    reading.schedule(entry);
  }

  async function follow(): Promise<void> {
    for await (const { records } of between(ends)) {
      for (const stored of records.map(fromRecord)) {
        if (stored && stored.progress.writer !== journal.writerId) admit(stored);
      }
    }
  }

  const present = await collect(between([], ends), keepWhole);
  const loaded = new Loaded();
  // A journal that is read only in part may hold a key's later events without the earlier ones.
  const waiting = signal.aborted ? [] : [...present.values()];
  for (const stored of waiting.sort((one, other) => one.envelope.offset - other.envelope.offset)) {
    loaded.add(stored);
    admit(stored);
  }
  return { loaded, follow };
}
