type Cell = string | number | boolean | null | undefined;

export interface CommonOptions {
  json?: boolean;
  data?: string;
}

export interface TenantOptions extends CommonOptions {
  tenant?: string;
}

/** The result of a command: one JSON value with `--json`, else words for a person. */
export function print<Value>({ json }: CommonOptions, value: Value, words: (value: Value) => string): void {
  console.log(json ? JSON.stringify(value) : words(value));
}

export const number = (value: number): string => value.toLocaleString('en-US');

export const count = (value: number, noun: string, plural = `${noun}s`): string =>
  `${number(value)} ${value === 1 ? noun : plural}`;

/** Users' text may hold control characters, which a terminal would obey. */
export const plain = (text: string): string =>
  text.replace(/\p{Cc}/gu, (character) =>
    JSON.stringify(character)
      .slice(1, -1)
      .replace(/\p{Cc}/u, '?'),
  );

/** Aligned columns, with numbers to the right. The keys of the rows are the headings. */
export function table(rows: Record<string, Cell>[], whenEmpty = 'None.'): string {
  if (rows.length === 0) return whenEmpty;
  const columns = Object.keys(rows[0]!).map((heading) => {
    const cells = rows.map(({ [heading]: cell }) =>
      typeof cell === 'number' ? number(cell) : plain(String(cell ?? '')),
    );
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), heading.length);
    const right = rows.some((row) => typeof row[heading] === 'number');
    return [heading.toUpperCase(), ...cells].map((cell) =>
      right ? cell.padStart(width) : cell.padEnd(width),
    );
  });
  return columns[0]!
    .map((_cell, line) =>
      columns
        .map((column) => column[line])
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
