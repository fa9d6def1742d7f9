import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';

export const ratio = (value, target) => ({ value: Number(value.toFixed(2)), target });

export const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

/** Times a peer once with each number of handlers, and leaves it with its best. */
export async function tune(label, set, rateOf) {
  let best = { rate: 0 };
  for (const concurrency of [64, 256, 1024]) {
    await set(concurrency);
    const rate = note(`${label}, trial with ${concurrency} at once`, await rateOf(), '/s');
    if (rate > best.rate) best = { concurrency, rate };
  }
  await set(best.concurrency);
  return best.concurrency;
}

/** Prints a figure as it comes, and gives it back. */
export function note(label, value, unit) {
  const shown = value.toLocaleString('en-US', { maximumFractionDigits: value < 100 ? 2 : 0 });
  console.error(`${label.padEnd(58)} ${shown.padStart(12)} ${unit}`);
  return value;
}

export async function secondsOf(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export async function until(holds, everyMs = 25, patienceMs = 900_000) {
  for (const deadline = Date.now() + patienceMs; !(await holds()); await sleep(everyMs)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${holds}`);
  }
}

/** Watches the resident memory of some processes. The function that it gives ends that, with the largest peak in MB. */
export function watchMemory(pids) {
  let peak = 0;
  let watching = true;
  const done = until(async () => {
    const { stdout } = await execa('ps', ['-o', 'rss=', '-p', pids.join(',')], { reject: false });
    peak = Math.max(
      peak,
      ...stdout
        .trim()
        .split(/\s+/)
        .map((kB) => (kB * 1024) / 1e6),
    );
    return !watching;
  }, 200);
  return async () => {
    watching = false;
    await done;
    return peak;
  };
}

/** A small seeded generator of numbers from 0 to 1, so that every side gets the same input. */
export function seeded(seed) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}
