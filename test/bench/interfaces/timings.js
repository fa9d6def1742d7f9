const figure = (value, width) =>
  (value?.toLocaleString('en-US', { maximumFractionDigits: value < 100 ? 2 : 0 }) ?? '').padStart(width);

/** Small over large. Where the large instance's answer is larger, it is for the same number of bytes. */
const ratioOf = ({ small, large }) =>
  large ? (small.ms / large.ms) * Math.max(1, large.bytes / small.bytes || 1) : Infinity;

/** The time of each interface on each instance. */
export class Timings {
  #rows = new Map();

  /** `kind`: a `read` or a `survey` has a target; the others are timed `once`. */
  set(name, site, timing, kind = 'once') {
    this.#rows.set(name, { ...this.#rows.get(name), name, kind, [site]: timing });
  }

  /** Gives the function that times one piece of work on a site, and hands its result on. */
  of(site) {
    return async (name, work) => {
      const start = performance.now();
      const result = await work();
      this.set(name, site, { ms: performance.now() - start });
      return result;
    };
  }

  /** A row's name may go on with a query, or with a remark after a comma. */
  has(name) {
    return [...this.#rows.keys()].some((each) => each.split(/[?,]/)[0] === name);
  }

  worst(kind) {
    return Math.min(...this.#ofKind(kind).map(ratioOf));
  }

  print(...kinds) {
    const titles = {
      read: 'Reads (medians)',
      survey: 'Reads that look at all of something (medians)',
      once: 'Other routes, commands and SDK calls (once each)',
    };
    for (const kind of kinds) {
      const headings = ['small ms', 'large ms', 'small B', 'large B', 'ratio'].map((each) =>
        each.padStart(12),
      );
      console.error(`\n${titles[kind].padEnd(72)}${headings.join('')}`);
      for (const row of this.#ofKind(kind)) {
        const { name, small, large } = row;
        const figures = [small.ms, large?.ms, small.bytes, large?.bytes, large && ratioOf(row)];
        console.error(name.padEnd(72) + figures.map((each) => figure(each, 12)).join(''));
      }
    }
  }

  /** Worst first: by the ratio where there is a target, else by the time. */
  #ofKind(kind) {
    const rank = kind === 'once' ? ({ small, large = small }) => -large.ms : ratioOf;
    return [...this.#rows.values()]
      .filter((row) => row.kind === kind)
      .sort((one, other) => rank(one) - rank(other));
  }
}
