import type { Progress } from '../stage/envelope.ts';
import { firstThat } from './first-that.ts';
import type { Tally } from './reports.ts';

/** An entry of a retry or dead-letter topic, without its bytes. */
export interface Noted extends Progress {
  id: string;
  partition: number;
  /** Where its record is on that topic. */
  storedAt: number;
}

/** All that is given must hold. An empty one picks every dead letter. */
export interface Selection {
  ids?: string[];
  /** A part of the error's text or of its cause, in any case. */
  error?: string;
  /** Of the last failure, in milliseconds. */
  since?: number;
  until?: number;
}

type Place = Pick<Noted, 'failedAt' | 'id'>;

/** Errors that differ only in their numbers and ids are one cause. */
export const causeOf = (error = ''): string => error.replace(/\b[\da-f-]{16,}\b|\d+\.\d+|\d{4,}/gi, '#');

const order = (one: Place, other: Place): number =>
  one.failedAt! - other.failedAt! || Number(one.id > other.id) - Number(one.id < other.id);

function spanOf(letters: Noted[], { since = -Infinity, until = Infinity }: Selection): [number, number] {
  const start = firstThat(letters, ({ failedAt }) => failedAt! >= since);
  return [
    start,
    Math.max(
      start,
      firstThat(letters, ({ failedAt }) => failedAt! > until),
    ),
  ];
}

/** Dead letters in the order of their failures and by their errors, so that a page or a count reads no others. */
export class Failures {
  readonly #all: Noted[];
  readonly #byError = new Map<string, { cause: string; letters: Noted[] }>();

  constructor(letters: Iterable<Noted>) {
    this.#all = [...letters].sort(order);
    for (const letter of this.#all) {
      const { error = '' } = letter;
      if (!this.#byError.get(error)?.letters.push(letter))
        this.#byError.set(error, { cause: causeOf(error), letters: [letter] });
    }
  }

  /** Oldest failure first. */
  pick(selection: Selection, limit = Infinity, after?: Place): Noted[] {
    const runs = selection.error ? this.#mentioning(selection.error) : [{ letters: this.#all }];
    const heads = runs.flatMap(({ letters }) => {
      const [since, end] = spanOf(letters, selection);
      const start = Math.max(since, after ? firstThat(letters, (each) => order(after, each) < 0) : 0);
      return letters.slice(start, Math.min(end, start + limit));
    });
    return heads.sort(order).slice(0, limit);
  }

  tally(selection: Selection): Tally {
    const counts = new Map<string, number>();
    for (const { cause, letters } of this.#mentioning(selection.error)) {
      const [start, end] = spanOf(letters, selection);
      if (end > start) counts.set(cause, (counts.get(cause) ?? 0) + end - start);
    }
    const causes = [...counts].map(([cause, count]) => ({ cause, count }));
    return {
      count: causes.reduce((sum, { count }) => sum + count, 0),
      causes: causes.sort((one, other) => other.count - one.count),
    };
  }

  #mentioning(words = ''): { cause: string; letters: Noted[] }[] {
    const mentions = (text: string): boolean => text.toLowerCase().includes(words.toLowerCase());
    return [...this.#byError].flatMap(([error, run]) => (mentions(error) || mentions(run.cause) ? run : []));
  }
}
