/**
 * Runs work for the same id one after another. Copies of an event share a partition, and so a process:
 * the second then finds the first one's record, where side by side both would send.
 */
export function oneAtATime(): <Result>(id: string, work: () => Promise<Result>) => Promise<Result> {
  const running = new Map<string, Promise<unknown>>();
  return async (id, work) => {
    for (let earlier; (earlier = running.get(id));) await earlier.catch(() => {});
    const result = work();
    running.set(id, result);
    try {
      return await result;
    } finally {
      running.delete(id);
    }
  };
}
