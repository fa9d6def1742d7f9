interface Reader {
  topics: string[];
  writes: string[];
  builtIn: boolean;
}

/** The topics of built-in groups in columns, each as close before those that it feeds as can be. */
export function columnsOf(topics: string[], groups: Reader[]): string[][] {
  const readers = (topic: string): Reader[] =>
    groups.filter((group) => group.builtIn && group.topics.includes(topic));
  const fed = (topic: string): string[] =>
    readers(topic).flatMap(({ writes }) => writes.filter((each) => topics.includes(each)));
  const drawn = topics.filter(
    (topic) => readers(topic).length > 0 || groups.some(({ writes }) => writes.includes(topic)),
  );
  const earliest = (topic: string): number =>
    Math.max(0, ...drawn.filter((each) => fed(each).includes(topic)).map((each) => earliest(each) + 1));
  const latest = (topic: string): number =>
    fed(topic).length > 0 ? Math.min(...fed(topic).map(latest)) - 1 : earliest(topic);

  const columns: string[][] = [];
  for (const topic of drawn) (columns[latest(topic)] ??= []).push(topic);
  // From the right, each topic goes level with the lowest that it feeds, so that few lines cross.
  for (let index = columns.length - 2; index >= 0; index--) {
    const level = (topic: string): number =>
      Math.max(0, ...fed(topic).map((each) => columns[index + 1]?.indexOf(each) ?? 0));
    columns[index]?.sort((one, other) => level(one) - level(other));
  }
  return columns;
}
