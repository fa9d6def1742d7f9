import { NotFoundError } from '../errors.ts';
import type { Cluster } from '../kafka/cluster.ts';
import { offsetsAt } from '../kafka/offsets.ts';
import { read } from '../kafka/reader.ts';
import { collect } from '../stage/compacted.ts';
import { deadLetterTopicOf, type Progress, retryTopicOf } from '../stage/envelope.ts';

/** An entry of a retry or dead-letter topic, without its bytes. */
export interface Noted extends Progress {
  id: string;
  partition: number;
  /** Where its record is on that topic. */
  storedAt: number;
}

export interface Backlog {
  waiting: Noted[];
  /** Without those that are on their way through a replay. */
  deadLetters: Noted[];
}

interface View {
  entries: Map<string, Noted>;
  positions: number[];
  expiresAt: number;
}

// Kafka drops a tombstone after a day, so a view must not go unread for nearly that long.
const VIEW_LIFETIME_MS = 3_600_000;

/** Knows what waits and what is dead in each group. It reads only what is new since it last looked. */
export class Backlogs {
  readonly #cluster: Cluster;
  readonly #views = new Map<string, Promise<View | undefined>>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  async of(group: string): Promise<Backlog> {
    const waiting = await this.entriesOf(retryTopicOf(group));
    const dead = await this.entriesOf(deadLetterTopicOf(group));
    const replaying = new Set(waiting.flatMap(({ replays }) => replays ?? []));
    return { waiting, deadLetters: dead.filter(({ id }) => !replaying.has(id)) };
  }

  /** Updates of a view run one after another, so that old records never overwrite newer ones. */
  async entriesOf(name: string): Promise<Noted[]> {
    const previous = this.#views.get(name) ?? Promise.resolve(undefined);
    const updated = previous.then((view) => this.#update(this.#cluster.named(name), view));
    this.#views.set(
      name,
      updated.catch(() => undefined),
    );
    try {
      return [...(await updated).entries.values()];
    } catch (error) {
      if (error instanceof NotFoundError) return [];
      throw error;
    }
  }

  async #update(topic: string, known?: View): Promise<View> {
    const until = await offsetsAt(this.#cluster, topic, 'latest');
    const fresh =
      known && known.expiresAt > Date.now() && known.positions.every((at, each) => at <= until[each]!);
    const view = fresh ? known : { entries: new Map<string, Noted>(), positions: [] };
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
    return { entries: view.entries, positions: until, expiresAt: Date.now() + VIEW_LIFETIME_MS };
  }
}
