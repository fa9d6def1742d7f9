import { stringify, type Options } from 'csv-stringify/sync';
import { guardFormula } from './formula-guard.ts';

const options: Options = {
  cast: { string: guardFormula, date: (date) => date.toISOString(), boolean: String },
  // Readers trim bare cells, and a spreadsheet that splits at ; or tab would find an unguarded cell inside.
  quoted_match: /^\s|\s$|[\r\n\t;]/,
};

/** CSV text: the header, then one piece for each chunk of rows. Null and undefined are empty cells. */
export async function* csvStream(columns: string[], rows: AsyncIterable<unknown[][]>): AsyncIterable<string> {
  yield stringify([columns], options);
  for await (const chunk of rows) if (chunk.length > 0) yield stringify(chunk, options);
}
