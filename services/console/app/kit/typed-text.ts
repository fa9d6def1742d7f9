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

const ITEM = /[^\S\n]*(?:"((?:[^"]|"")*)"[^\S\n]*(?![^,\n])|([^,\n]+))/g;

/** A list that is typed with commas or on lines. As in CSV, an item that holds a comma stands in quotes. */
export const itemsOf = (text: string): string[] =>
  [...text.matchAll(ITEM)].flatMap(
    ([, quoted, bare]) => (quoted?.replaceAll('""', '"') ?? bare!.trim()) || [],
  );

export const textOfItems = (items: string[], between: string): string =>
  items
    .map((item) => (/[,\n]|^["\s]|\s$/.test(item) ? `"${item.replaceAll('"', '""')}"` : item))
    .join(between);
