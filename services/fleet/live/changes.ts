import type { Point } from '../../../schemas/locations.ts';

type Position = { id: string; last: Point };

/** What one reader has not been told yet: at most one position for each truck, and never an older one. */
export class Changes {
  readonly #newest = new Map<string, number>();
  readonly #waiting = new Map<string, Point>();

  add(truck: string, point: Point): void {
    if (point.at <= (this.#newest.get(truck) ?? -1)) return;
    this.#newest.set(truck, point.at);
    this.#waiting.set(truck, point);
  }

  /** For positions that the reader gets in another way. */
  skip(positions: Position[]): void {
    for (const { id, last } of positions) {
      if (last.at < (this.#newest.get(id) ?? -1)) continue;
      this.#newest.set(id, last.at);
      this.#waiting.delete(id);
    }
  }

  take(): Position[] {
    const positions = [...this.#waiting].map(([id, last]) => ({ id, last }));
    this.#waiting.clear();
    return positions;
  }
}
