import type { TopicLayout } from '../../schemas/topic.ts';
import { OutageError } from '../errors.ts';
import { Condition, endsWithin, pause } from '../waiting.ts';
import type { Cluster } from './cluster.ts';
import { offsetsAt } from './offsets.ts';
import { read } from './reader.ts';
import { ensureTopics } from './topics.ts';
import { Writer } from './writer.ts';

/** Takes each entry in the log's order; `undefined` is a removal. */
export type ApplyEntry<Entry> = (key: string, entry: Entry | undefined, offset: number) => void;

const PATIENCE_MS = 10_000;
const AFTER_REFUSAL_MS = 2000;

export const logLayout = (layout: Pick<TopicLayout, 'name' | 'retention'>): TopicLayout => ({
  ...layout,
  partitions: 1,
  flushFirst: true,
});

/** State that processes share through a one-partition topic of JSON entries. All see the same order. */
export class SharedLog<Entry> {
  readonly #cluster: Cluster;
  readonly #topic: string;
  readonly #writer: Writer;
  readonly #closed = new AbortController();
  readonly #advanced = new Condition();
  #position = 0;
  #failure?: Error;

  private constructor(cluster: Cluster, topic: string) {
    this.#cluster = cluster;
    this.#topic = topic;
    this.#writer = new Writer(cluster.settings, { timeoutMs: PATIENCE_MS });
  }

  /** Resolves when every entry so far has been applied. */
  static async open<Entry>(
    cluster: Cluster,
    layout: Pick<TopicLayout, 'name' | 'retention'>,
    apply: ApplyEntry<Entry>,
  ): Promise<SharedLog<Entry>> {
    await ensureTopics(cluster, [logLayout(layout)]);
    const log = new SharedLog<Entry>(cluster, cluster.named(layout.name));
    void log.#keepFollowing(apply);
    await log.catchUp().catch((error: unknown) => {
      log.close();
      throw error;
    });
    return log;
  }

  /** Resolves when this entry, and all before it, have been applied here. */
  async append(key: string, entry: Entry | undefined): Promise<void> {
    const value = entry === undefined ? null : Buffer.from(JSON.stringify(entry));
    await this.#writer.write([{ topic: this.#topic, partition: 0, key: Buffer.from(key), value }]);
    await this.catchUp();
  }

  async catchUp(): Promise<void> {
    const [end = 0] = await offsetsAt(this.#cluster, this.#topic, 'latest');
    const reached = this.#advanced.until(() => this.#position >= end || this.#failure !== undefined);
    if (!(await endsWithin(PATIENCE_MS, reached)))
      throw new OutageError(`Cannot read ${this.#topic} to its end.`);
    if (this.#failure) throw this.#failure;
  }

  close(): void {
    this.#closed.abort();
    this.#writer.abort();
  }

  /** A refusal may pass too, as while a password or an ACL is replaced. */
  async #keepFollowing(apply: ApplyEntry<Entry>): Promise<void> {
    while (!this.#closed.signal.aborted) {
      this.#failure = undefined;
      await this.#follow(apply).catch((error: Error) => {
        this.#failure = error;
        this.#advanced.notify();
      });
      await pause(AFTER_REFUSAL_MS, this.#closed.signal);
    }
  }

  async #follow(apply: ApplyEntry<Entry>): Promise<void> {
    const reading = { topic: this.#topic, from: [this.#position].entries(), signal: this.#closed.signal };
    for await (const { records, next } of read(this.#cluster.settings, reading)) {
      for (const { keyText, value, offset } of records) {
        try {
          apply(keyText ?? '', value ? (JSON.parse(value.toString()) as Entry) : undefined, offset);
        } catch {
          // Every reader passes over a stranger's record alike, so their states still agree.
        }
      }
      this.#position = next;
      this.#advanced.notify();
    }
  }
}
