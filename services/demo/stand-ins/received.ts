const KEPT_BYTES = 50_000_000;
const OVERHEAD_BYTES = 200;

/** What a stand-in accepted, oldest first. When it outgrows its memory, the older half is forgotten. */
export class Received<Item> {
  readonly items: Item[] = [];
  /** Of all time. */
  count = 0;
  readonly #sizes: number[] = [];
  #bytes = 0;

  add(item: Item, bytes: number): void {
    this.count++;
    this.items.push(item);
    this.#sizes.push(bytes + OVERHEAD_BYTES);
    this.#bytes += bytes + OVERHEAD_BYTES;
    if (this.#bytes <= KEPT_BYTES) return;
    const half = Math.ceil(this.items.length / 2);
    this.items.splice(0, half);
    for (const size of this.#sizes.splice(0, half)) this.#bytes -= size;
  }
}
