import type { Cluster } from '../kafka/cluster.ts';
import type { FetchSizes } from '../kafka/fetch.ts';
import { read } from '../kafka/reader.ts';
import { Condition } from '../waiting.ts';
import type { AttemptServices } from './attempt.ts';
import type { Tracked } from './committer.ts';
import { Entry, type Source } from './entry.ts';
import type { Loaded } from './journal-reader.ts';

const MB = 2 ** 20;
const MAX_OPEN_BYTES = 32 * MB;
const MAX_WAITING_BYTES = 128 * MB;
const MIN_OPEN_RECORDS = 10_000;
// With more in memory, the next fetch waits. One fetch may bring more than this.
const MAX_OPEN_RECORDS = 60_000;
const TYPICAL_RECORD_BYTES = 100;

/** Feeds the scheduler from the sources, for as long as there is room. */
export class Intake {
  readonly #cluster: Cluster;
  readonly #services: AttemptServices;
  readonly #signal: AbortSignal;
  readonly #arrived: () => void;
  readonly #room = new Condition();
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

  async follow(source: Source, tracked: Tracked[], loaded: Loaded): Promise<void> {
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
      const isInJournal = loaded.of(source.topic.name, chunk.partition);
      for (let slot = 0; slot < chunk.records.length; slot++) {
        const record = chunk.records[slot]!;
        const entry = new Entry(source, chunk.partition, record);
        if (isInJournal?.(entry)) {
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
