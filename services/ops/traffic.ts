import type { TopicReport } from '../../sdk/index.ts';
import { rateOf, ratesOf, type Reading } from './rates.ts';

const NOTE_EVERY_MS = 4000;
const KEPT_MS = 30 * 60_000;

export interface TrafficNow {
  topics: (TopicReport & { rate: number })[];
  /** Events a second into all topics, oldest first. */
  history: { at: string; rate: number }[];
}

/** Remembers how far each topic had come, to give rates. */
export class Traffic {
  #notes: { at: number; written: Map<string, number> }[] = [];

  note(topics: TopicReport[], at = Date.now()): TrafficNow {
    const written = new Map(topics.map(({ name, written }) => [name, written]));
    const notes = [...this.#notes.filter((each) => each.at > at - KEPT_MS), { at, written }];
    if (at - (this.#notes.at(-1)?.at ?? 0) >= NOTE_EVERY_MS) this.#notes = notes;

    const readings = (names: string[]): Reading[] =>
      notes.map((each) => [each.at, names.reduce((sum, name) => sum + (each.written.get(name) ?? 0), 0)]);
    return {
      topics: topics.map((topic) => ({ ...topic, rate: rateOf(readings([topic.name])) })),
      history: ratesOf(readings([...written.keys()])).map((rate, index) => ({
        at: new Date(notes[index + 1]!.at).toISOString(),
        rate,
      })),
    };
  }
}
