/**
 * Lets at most `count` pieces of work run at once, the rest in turn. The waiting line is an array: in a
 * linked one, each dead node in the old heap keeps all later work alive, and collecting it costs more than the work.
 */
export function slots(count: number): <Result>(work: () => Promise<Result>) => Promise<Result> {
  const waiting: (() => void)[] = [];
  let free = count;
  return async (work) => {
    if (free > 0) free--;
    else await new Promise<void>((turn) => waiting.push(turn));
    try {
      return await work();
    } finally {
      if (waiting.length > 0) waiting.shift()!();
      else free++;
    }
  };
}
