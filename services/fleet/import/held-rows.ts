import type { Point } from '../../../schemas/locations.ts';
import type { Position } from './read-row.ts';

/** The times of each truck's rows. */
export type Spans = Map<string, { oldest: number; newest: number }>;

/** Some rows of one truck, and the line of each. */
export interface Report {
  truck: string;
  fixes: Point[];
  lines: number[];
}

const FIXES_PER_REPORT = 1000;
const NUMBERS_PER_ROW = 8;
const NONE = -1;

const known = (value: number): number | null => (Number.isNaN(value) ? null : value);

/** Groups rows by truck. They wait as bare numbers, since objects that live this long cost more to collect than to read. */
export class HeldRows {
  readonly #trucks = new Map<string, Truck>();
  readonly #waiting: Truck[] = [];
  /** For each row: where its truck's next row starts, its line, and its fix. */
  readonly #numbers: Float64Array;
  #used = 0;

  constructor(capacity: number) {
    this.#numbers = new Float64Array(capacity * NUMBERS_PER_ROW);
  }

  get spans(): Spans {
    return this.#trucks;
  }

  get full(): boolean {
    return this.#used === this.#numbers.length;
  }

  add({ line, truck: id, fix }: Position): void {
    const numbers = this.#numbers;
    const start = this.#used;
    this.#used += NUMBERS_PER_ROW;
    numbers[start] = NONE;
    numbers[start + 1] = line;
    numbers[start + 2] = fix.at;
    numbers[start + 3] = fix.lat;
    numbers[start + 4] = fix.lon;
    numbers[start + 5] = fix.speed ?? NaN;
    numbers[start + 6] = fix.heading ?? NaN;
    numbers[start + 7] = fix.accuracy ?? NaN;

    const truck = this.#trucks.get(id) ?? this.#meet(id);
    truck.oldest = Math.min(truck.oldest, fix.at);
    truck.newest = Math.max(truck.newest, fix.at);
    if (truck.first === NONE) {
      truck.first = start;
      this.#waiting.push(truck);
    } else numbers[truck.last] = start;
    truck.last = start;
  }

  /** Gives all that is held, each truck's rows in the file's order, and starts afresh. */
  *takeReports(): Generator<Report> {
    const numbers = this.#numbers;
    for (const truck of this.#waiting.splice(0)) {
      while (truck.first !== NONE) {
        const report: Report = { truck: truck.id, fixes: [], lines: [] };
        while (truck.first !== NONE && report.lines.length < FIXES_PER_REPORT) {
          const start = truck.first;
          truck.first = numbers[start]! | 0;
          report.lines.push(numbers[start + 1]!);
          // In another order than a row's fix. If the two shared a shape, V8 would convert each row that is read.
          report.fixes.push({
            lat: numbers[start + 3]!,
            lon: numbers[start + 4]!,
            at: numbers[start + 2]!,
            speed: known(numbers[start + 5]!),
            heading: known(numbers[start + 6]!),
            accuracy: known(numbers[start + 7]!),
          });
        }
        yield report;
      }
    }
    this.#used = 0;
  }

  #meet(slice: string): Truck {
    // A slice keeps its whole string alive: 10,000 trucks would hold on to 10,000 blocks of the file.
    const id = structuredClone(slice);
    const truck = { id, oldest: Infinity, newest: 0, first: NONE, last: NONE };
    this.#trucks.set(id, truck);
    return truck;
  }
}

interface Truck {
  id: string;
  oldest: number;
  newest: number;
  /** Where its first and last held rows start. */
  first: number;
  last: number;
}
