interface Call<Input, Output> {
  input: Input;
  resolve(output: Output): void;
  reject(error: unknown): void;
}

const MAX_BATCH = 2000;
const BATCHES_AT_ONCE = 2;

/**
 * Turns a function over a list into one that handlers call for a single item. Calls that overlap share
 * one request, since a request to MongoDB costs as much as dozens of documents in it.
 */
export function merged<Input, Output = void>(
  work: (inputs: Input[]) => Promise<Output[] | void>,
): (input: Input) => Promise<Output> {
  const waiting: Call<Input, Output>[] = [];
  let running = 0;
  let scheduled = false;

  function schedule(): void {
    if (scheduled || running >= BATCHES_AT_ONCE || waiting.length === 0) return;
    scheduled = true;
    setImmediate(() => void run());
  }

  async function run(): Promise<void> {
    const calls = waiting.splice(0, MAX_BATCH);
    scheduled = false;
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
