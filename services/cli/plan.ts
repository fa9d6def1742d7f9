import { UsageError } from './usage.ts';

/** One process: the services and groups that it runs. */
export interface ProcessPlan {
  name: string;
  parts: string[];
}

const MAX_COPIES = 64;

/** `api history=2 email+push` is four processes, the last with two groups. */
export function readPlan(words: string[]): ProcessPlan[] {
  return words.flatMap((word) => {
    const [, name, count = '1'] = /^([\w.+-]+)(?:=(\d+))?$/.exec(word) ?? [];
    if (!name || Number(count) < 1 || Number(count) > MAX_COPIES) {
      throw new UsageError(
        `Cannot run "${word}": write NAME or NAME=COUNT, with a count from 1 to ${MAX_COPIES}.`,
      );
    }
    return Array.from({ length: Number(count) }, (_none, index) => ({
      name: count === '1' ? name : `${name}#${index + 1}`,
      parts: name.split('+'),
    }));
  });
}
