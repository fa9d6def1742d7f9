import type { Cluster } from '../kafka/cluster.ts';
import type { FetchSizes } from '../kafka/fetch.ts';
import { offsetsAt } from '../kafka/offsets.ts';
import { read } from '../kafka/reader.ts';
import { FetchedRecord } from '../kafka/record.ts';
import { Condition } from '../waiting.ts';
import type { AttemptServices } from './attempt.ts';
import type { Tracked } from './committer.ts';
import { collect, keepWhole } from './compacted.ts';
import { Entry, type Source } from './entry.ts';
import { fromRecord, originOf, retryTopicOf, type Stored } from './envelope.ts';

const MB = 2 ** 20;
const MAX_OPEN_BYTES = 32 * MB;
const MAX_WAITING_BYTES = 128 * MB;
const MIN_OPEN_RECORDS = 10_000;
// With more in memory, the next fetch waits. One fetch may bring more than this.
const MAX_OPEN_RECORDS = 60_000;
const TYPICAL_RECORD_BYTES = 100;

/** Feeds the scheduler: first what waits in the journal, then the sources, for as long as there is room. */
export class Intake {
  readonly #cluster: Cluster;
  readonly #services: AttemptServices;
  readonly #signal: AbortSignal;
  readonly #arrived: () => void;
  readonly #room = new Condition();
  /** What the journal held at the start, which the sources may deliver again: by partition, then by offset. */
  readonly #loaded = new Map<string, Map<number, string>>();
  readonly sources: Source[];

  constructor(cluster: Cluster, services: AttemptServices, signal: AbortSignal, arrived: () => void) {
    this.#cluster = cluster;
    this.#services = services;
    this.#signal = signal;
    this.#arrived = arrived;
    this.sources = services.stage.from.map((topic, rank) => {
      return { topic, rank, decoder: services.codec.decoder(topic), openRecords: 0, openBytes: 0 };
    });
    signal.addEventListener('abort', () => this.#room.notify());
  }

  get full(): boolean {
    const { journal, stage } = this.#services;
    return journal.waiting > stage.maxWaiting || journal.waitingBytes > MAX_WAITING_BYTES;
  }

  settle(entry: Entry): void {
    const { page, source } = entry;
    if (page) {
      page.settled[entry.slot] = 1;
      entry.page = undefined;
      source.openRecords--;
      source.openBytes -= entry.record.size;
    }
    if (this.#hasRoom(source)) this.#room.notify();
  }

  /** Takes in what waits. Gives the task that then follows the journal, for replayed and requeued events. */
  async loadJournal(partitions: number[]): Promise<() => Promise<void>> {
    const topic = this.#cluster.named(retryTopicOf(this.#services.stage.name));
    const until = await offsetsAt(this.#cluster, topic, 'latest');
    const reading = (from: (partition: number) => number, end?: number[]): ReturnType<typeof read> =>
      read(this.#cluster.settings, {
        topic,
        from: partitions.map((each) => [each, from(each)]),
        until: end,
        signal: this.#signal,
      });

    const waiting = [
      ...(
        await collect(
          reading(() => 0, until),
          keepWhole,
        )
      ).values(),
    ];
    // A journal that is read only in part may hold a key's later events without the earlier ones.
    if (this.#signal.aborted) return () => Promise.resolve();
    for (const stored of waiting.sort((one, other) => one.envelope.offset - other.envelope.offset)) {
      const { topic: source, partition, offset } = stored.envelope;
      const place = `${source}:${partition}`;
      this.#loaded.set(place, (this.#loaded.get(place) ?? new Map<number, string>()).set(offset, stored.id));
      this.#admit(stored);
    }

    return async () => {
      for await (const { records } of reading((partition) => until[partition]!)) {
        for (const record of records) {
          const stored = fromRecord(record);
          if (stored && stored.progress.writer !== this.#services.journal.writerId) this.#admit(stored);
        }
      }
    };
  }

  async follow(source: Source, tracked: Tracked[]): Promise<void> {
    const { scheduler, meters, log } = this.#services;
    const byPartition = new Map(tracked.map((each) => [each.partition, each]));
    const chunks = read(this.#cluster.settings, {
      topic: this.#cluster.named(source.topic.name),
      from: tracked.map(({ partition, ledger }) => [partition, ledger.position]),
      sizes: this.#sizes(),
      lingerMs: this.#services.stage.lingerMs,
      signal: this.#signal,
      onGap: (partition, wanted, earliest) => {
        const expired = Math.max(0, earliest - wanted);
        byPartition.get(partition)!.expired = expired;
        meters.skipped += expired;
        const fields = { topic: source.topic.name, partition, wanted, earliest, expired };
        log.warn(fields, 'the committed offset is no longer in the log; going on from the earliest event');
      },
    });

    const room = (): Promise<void> => this.#room.until(() => this.#hasRoom(source) || this.#signal.aborted);
    await room();
    for await (const chunk of chunks) {
      const page = byPartition.get(chunk.partition)!.ledger.open(chunk);
      const loaded = this.#loaded.get(`${source.topic.name}:${chunk.partition}`);
      for (const [slot, record] of chunk.records.entries()) {
        const entry = new Entry(source, chunk.partition, record);
        if (loaded?.has(record.offset) && loaded.get(record.offset) === originOf(entry.envelope)) {
          page.settled[slot] = 1;
          continue;
        }
        entry.page = page;
        entry.slot = slot;
        source.openRecords++;
        source.openBytes += record.size;
        scheduler.add(entry);
      }
      chunk.records = [];
      this.#arrived();
      await room();
    }
  }

  #admit({ id, envelope, progress }: Stored): void {
    const { journal, scheduler } = this.#services;
    // An event of a topic that the stage no longer reads stays in the journal, where operators see it.
    const source = this.sources.find(({ topic }) => topic.name === envelope.topic);
    if (!source || journal.has(id)) return;
    const entry = new Entry(source, envelope.partition, FetchedRecord.of(envelope));
    entry.progress = progress;
    journal.adopt(entry, id);
    scheduler.add(entry);
    this.#arrived();
  }

  #hasRoom({ openRecords, openBytes }: Source): boolean {
    const { concurrency, batchSize, maxWaiting } = this.#services.stage;
    const limit = Math.max(
      Math.min(MIN_OPEN_RECORDS, maxWaiting),
      Math.min(MAX_OPEN_RECORDS, concurrency * (batchSize > 1 ? batchSize * 0.5 : 4)),
    );
    return openRecords < limit && openBytes < MAX_OPEN_BYTES && !this.full;
  }

  /** A batch gains from many events of few keys, so it reads deep into one partition. Single events need many keys. */
  #sizes(): FetchSizes | undefined {
    const bytes = Math.min(16 * MB, this.#services.stage.batchSize * TYPICAL_RECORD_BYTES);
    return bytes > MB ? { maxBytes: bytes, partitionBytes: bytes } : undefined;
  }
}
