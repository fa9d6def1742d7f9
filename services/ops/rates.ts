/** A running total at a time in milliseconds. */
export type Reading = [at: number, total: number];

// Long enough to smooth over commits, which come in steps.
const WINDOW_MS = 10_000;

/** Per second, over the newest readings. A total that was moved back counts as no progress. */
export function rateOf(readings: Reading[]): number {
  const [now = 0] = readings.at(-1) ?? [];
  const recent = readings.slice(
    Math.max(
      0,
      readings.findLastIndex(([at]) => at <= now - WINDOW_MS),
    ),
  );
  const grown = recent
    .slice(1)
    .reduce((sum, [, total], index) => sum + Math.max(0, total - recent[index]![1]), 0);
  return grown === 0 ? 0 : (grown * 1000) / Math.max(1, now - recent[0]![0]);
}

/** The rate at each reading but the first. */
export const ratesOf = (readings: Reading[]): number[] =>
  readings.slice(1).map((_reading, index) => rateOf(readings.slice(0, index + 2)));
