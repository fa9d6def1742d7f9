interface Call<Input, Output> {
  input: Input;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

const MAX_BATCH = 2000;
const BATCHES_AT_ONCE = 2;

/**
 * Turns a function over a list into one that handlers call for a single item. Calls that overlap share
 * one request, since a request to MongoDB costs as much as dozens of documents in it. With `spacingMs`,
 * so do calls that trickle in.
 */
export function merged<Input, Output = void>(
  work: (inputs: Input[]) => Promise<Output[] | void>,
  spacingMs = 0,
): (input: Input) => Promise<Output> {
  const waiting: Call<Input, Output>[] = [];
  let running = 0;
  let scheduled = false;
  let startedAt = -Infinity;

  function schedule(): void {
    if (scheduled || running >= BATCHES_AT_ONCE || waiting.length === 0) return;
    scheduled = true;
    const restMs = waiting.length < MAX_BATCH ? startedAt + spacingMs - performance.now() : 0;
    if (restMs > 0) setTimeout(() => void run(), restMs);
    else setImmediate(() => void run());
  }

  async function run(): Promise<void> {
    const calls = waiting.splice(0, MAX_BATCH);
    scheduled = false;
    startedAt = performance.now();
    running++;
    schedule();
    try {
      const outputs = await work(calls.map(({ input }) => input));
      for (const [index, call] of calls.entries()) call.resolve(outputs?.[index] as Output);
    } catch (error) {
      for (const call of calls) call.reject(error);
    }
    running--;
    schedule();
  }

  return (input) =>
    new Promise((resolve, reject) => {
      waiting.push({ input, resolve, reject });
      schedule();
    });
}
