import fc from 'fast-check';

export const HOUR = 3_600_000;

const CARS = [
  ['Citroën', 'C3'],
  ['CITROEN', 'c 3'],
  ['Citroën', 'C3'],
  ['Citroën', 'C4'],
  ['Citroën', undefined],
  ['Volvo', 'V60'],
  [undefined, undefined],
];

/** A seeded market of the last 70 days, with counters that restart or are corrected, repeats and disorder. */
export function marketOf(seed, dealerCount, adCount) {
  const numbers = fc.sample(fc.noBias(fc.nat(1e6)), { seed, numRuns: 100 * adCount + 100 });
  let next = 0;
  const below = (limit) => numbers[next++ % numbers.length] % limit;
  const pick = (items) => items[below(items.length)];
  const delivered = (items) =>
    [...items, ...items.filter(() => below(4) === 0)]
      .map((item) => [below(1e6), item])
      .sort(([one], [other]) => one - other)
      .map(([, item]) => item);

  const start = (Math.floor(Date.now() / HOUR / 24) - 70) * 24 * HOUR;
  // Some ids start with others, or hold the characters that keys are made of.
  const dealers = Array.from(
    { length: dealerCount },
    (_none, index) => ['d', 'd/1', 'dé 1'][index] ?? `d${index}`,
  );
  const [ads, totals, leads] = [[], [], []];
  for (let index = 0; index < adCount; index++) {
    const [make, model] = pick(CARS);
    const [year, price] = [pick([2019, 2020, 2021, 2022, undefined]), pick([9000, 9500, 11_000, 30_000])];
    const [ad, dealer] = [`ad/${index}`, pick(dealers)];
    if (below(10) > 0) ads.push({ id: ad, dealer, make, model, year, price });

    let [at, views] = [start + below(40 * 24) * HOUR, below(500)];
    for (let left = below(14); left > 0; left--) {
      totals.push({ dealer, ad, at, views });
      if (below(3) === 0)
        leads.push({
          id: `lead-${leads.length}`,
          dealer,
          ad: below(8) > 0 ? ad : null,
          at: at + (below(96) - 48) * HOUR,
        });
      at += pick([0, 1, 5, 23, 48]) * HOUR;
      views = [below(30), Math.floor(views * 0.95)][below(8)] ?? views + below(80);
    }
  }
  return { start, dealers, ads, totals: delivered(totals), leads: delivered(leads) };
}
