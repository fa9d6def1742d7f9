import { fieldError } from './api.ts';

export const linesOf = (text = ''): string[] => text.split('\n').flatMap((line) => line.trim() || []);

/** For a field named `headers`, with one header a line. */
export const headersOf = (text?: string): Record<string, string> =>
  Object.fromEntries(
    linesOf(text).map((line) => {
      const [, name, value] = /^([^:]+?)\s*:\s*(.+)$/.exec(line) ?? [];
      if (name && value) return [name, value];
      throw fieldError('headers', `Give a value after "${line}", as in Name: value, or remove the line.`);
    }),
  );
