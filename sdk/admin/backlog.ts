import { NotFoundError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { offsetsAt } from '../kafka/offsets.ts';
import { read } from '../kafka/reader.ts';
import { collect } from '../stage/compacted.ts';
import { deadLetterTopicOf, retryTopicOf } from '../stage/envelope.ts';
import { Failures, type Noted } from './failures.ts';

export interface Backlog {
  waiting: Noted[];
  /** Without those that are on their way through a replay. */
  deadLetters: { size: number; get(id: string): Noted | undefined; all(): Failures };
}

interface View {
  entries: Map<string, Noted>;
  positions: number[];
  expiresAt: number;
  /** Made when first asked for, and kept while the topic stays as it is. */
  failures?: Failures;
}

// Kafka drops a tombstone after a day, so a view must not go unread for nearly that long.
const VIEW_LIFETIME_MS = 3_600_000;

const emptyView = (): View => ({ entries: new Map(), positions: [], expiresAt: 0 });

/** Knows what waits and what is dead in each group. It reads only what is new since it last looked. */
export class Backlogs {
  readonly #cluster: Cluster;
  readonly #views = new Map<string, Promise<View | undefined>>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  async of(group: string): Promise<Backlog> {
    const waiting = await this.entriesOf(retryTopicOf(group));
    const view = await this.#viewOf(deadLetterTopicOf(group));
    const { entries } = view;
    const replaying = new Set(
      waiting.flatMap(({ replays }) => (replays && entries.has(replays) ? replays : [])),
    );
    const deadLetters = {
      size: entries.size - replaying.size,
      get: (id: string) => (replaying.has(id) ? undefined : entries.get(id)),
      all: () =>
        replaying.size > 0
          ? new Failures([...entries.values()].filter(({ id }) => !replaying.has(id)))
          : (view.failures ??= new Failures(entries.values())),
    };
    return { waiting, deadLetters };
  }

  async entriesOf(name: string): Promise<Noted[]> {
    return [...(await this.#viewOf(name)).entries.values()];
  }

  /** Updates of a view run one after another, so that old records never overwrite newer ones. */
  async #viewOf(name: string): Promise<View> {
    const previous = this.#views.get(name) ?? Promise.resolve(undefined);
    const updated = previous.then((view) => this.#update(this.#cluster.named(name), view));
    this.#views.set(
      name,
      updated.catch(() => undefined),
    );
    try {
      return await updated;
    } catch (error) {
      if (error instanceof NotFoundError) return emptyView();
      throw error;
    }
  }

  async #update(topic: string, known?: View): Promise<View> {
    const until = await offsetsAt(this.#cluster, topic, 'latest');
    const fresh =
      known && known.expiresAt > Date.now() && known.positions.every((at, each) => at <= until[each]!);
    const view = fresh ? known : emptyView();
    const from = until.map((_end, partition): [number, number] => [
      partition,
      view.positions[partition] ?? 0,
    ]);
    await collect(
      read(this.#cluster.settings, { topic, from, until }),
      ({ id, envelope, progress }, storedAt) => ({
        ...progress,
        id,
        partition: envelope.partition,
        storedAt,
      }),
      view.entries,
    );
    const failures = String(view.positions) === String(until) ? view.failures : undefined;
    return { entries: view.entries, positions: until, expiresAt: Date.now() + VIEW_LIFETIME_MS, failures };
  }
}
