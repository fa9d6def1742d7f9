interface Timed {
  at: string;
  jump?: true;
}

/** A track without its jumps, cut wherever more than two slots' time passes without a position. */
export function stretchesOf<Point extends Timed>(points: Point[], slotMs: number): Point[][] {
  const stretches: Point[][] = [];
  let last = -Infinity;
  for (const point of points) {
    if (point.jump) continue;
    const at = Date.parse(point.at);
    if (at - last > 2 * slotMs) stretches.push([]);
    stretches.at(-1)!.push(point);
    last = at;
  }
  return stretches;
}
