/** A running total at a moment. */
export type Reading = [at: number, views: number];

/** What the other days need to know of one day's readings. */
export interface DaySummary {
  readings: number;
  first: number;
  last: number;
  gained: number;
}

// Marketplaces take back a few views that robots made. Read as a restart, that would double an ad's views.
const CORRECTION = 0.1;

/** The views between two running totals. */
export function gain(before: number, after: number): number {
  if (after >= before) return after - before;
  return before - after <= before * CORRECTION ? 0 : after;
}

/** In the order of time, without repeats. */
export const inOrder = (readings: Reading[]): Reading[] =>
  [...new Map(readings.map((reading) => [reading.join(), reading])).values()].sort(
    (one, other) => one[0] - other[0] || one[1] - other[1],
  );

export function summarise(readings: Reading[]): DaySummary {
  const totals = readings.map(([, views]) => views);
  const gained = totals.reduce((sum, total, index) => sum + gain(totals[index - 1] ?? total, total), 0);
  return { readings: totals.length, first: totals[0]!, last: totals.at(-1)!, gained };
}

/** Each day's views, oldest first. Nobody knows when an ad's first total came about, so it goes to no day. */
export function dailyViews(days: Record<number, DaySummary>): { before: number; views: Map<number, number> } {
  const views = new Map<number, number>();
  let previous: number | undefined;
  // Keys that are whole numbers come in ascending order.
  for (const [day, { first, last, gained }] of Object.entries(days)) {
    views.set(Number(day), gain(previous ?? first, first) + gained);
    previous = last;
  }
  return { before: Object.values(days)[0]?.first ?? 0, views };
}
