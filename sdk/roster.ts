/**
 * A set for work that is under way. A `Set` with such turnover leaves a chain of outgrown tables behind.
 * Once one is in the old heap, it keeps all later work alive through each young collection.
 */
export class Roster<Item extends object> {
  readonly #items: Item[] = [];
  readonly #places = new WeakMap<Item, number>();

  add(item: Item): void {
    if (!this.#places.has(item)) this.#places.set(item, this.#items.push(item) - 1);
  }

  delete(item: Item): void {
    const place = this.#places.get(item);
    if (place === undefined) return;
    const last = this.#items.pop()!;
    if (last !== item) this.#places.set((this.#items[place] = last), place);
    this.#places.delete(item);
  }

  [Symbol.iterator](): Iterator<Item> {
    return [...this.#items].values();
  }
}
