import type { Chunk } from '../kafka/reader.ts';
import { Queue } from '../queue.ts';

/** The records of one fetch from one partition, and which of them are settled. */
export interface Page {
  readonly ledger: Ledger;
  readonly offsets: Float64Array;
  readonly settled: Uint8Array;
  readonly next: number;
  firstOpen: number;
}

/** Tracks one partition's records, which settle in any order, to find the offset that is safe to commit. */
export class Ledger {
  readonly #pages = new Queue<Page>();
  #position: number;
  /** The partition's end when it was last fetched. */
  end = 0;
  /** The highest offset that a handler has been given. */
  startedUpTo = -1;

  constructor(position: number) {
    this.#position = position;
  }

  open({ records, next, end }: Chunk): Page {
    const offsets = new Float64Array(records.length);
    for (let index = 0; index < records.length; index++) offsets[index] = records[index]!.offset;
    const page = { ledger: this, offsets, settled: new Uint8Array(records.length), next, firstOpen: 0 };
    this.#pages.push(page);
    this.end = end;
    return page;
  }

  /** Every record before this offset is settled. */
  get position(): number {
    for (let page = this.#pages.peek(); page; page = this.#pages.peek()) {
      while (page.settled[page.firstOpen]) page.firstOpen++;
      if (page.firstOpen < page.offsets.length) return (this.#position = page.offsets[page.firstOpen]!);
      this.#position = page.next;
      this.#pages.shift();
    }
    return this.#position;
  }
}
