import { firstThat } from './first-that.ts';

interface Run {
  /** The first record's old offset, and its place among those that were copied. */
  offset: number;
  place: number;
  length: number;
}

/** Where a partition's copied records land when they are written without the gaps between their offsets. */
export class Numbering {
  readonly #runs: Run[] = [];
  count = 0;

  /** Offsets come in rising order. */
  add(offset: number): void {
    const last = this.#runs.at(-1);
    if (last && offset === last.offset + last.length) last.length++;
    else this.#runs.push({ offset, place: this.count, length: 1 });
    this.count++;
  }

  /** How many of the copied records lie before an old offset. */
  placeOf(offset: number): number {
    const run = this.#runs[firstThat(this.#runs, (each) => each.offset > offset) - 1];
    return run ? run.place + Math.min(run.length, offset - run.offset) : 0;
  }

  has(offset: number): boolean {
    return this.placeOf(offset + 1) > this.placeOf(offset);
  }
}
