const JITTER = 0.1;
// The longest delay that a timer can hold.
export const MAX_DELAY_MS = 2 ** 31 - 1;

/** 1, 1, 2, 3, 5, 8… units after the first, second, third… failure, spread so that retries do not bunch. */
export function retryDelay(failures: number, unitMs: number, random = Math.random): number {
  let [units, next] = [1, 1];
  for (let step = 1; step < failures && units < MAX_DELAY_MS; step++) [units, next] = [next, units + next];
  return Math.min(MAX_DELAY_MS, Math.round(units * unitMs * (1 + JITTER * (2 * random() - 1))));
}
