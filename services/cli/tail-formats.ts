import { csvStream } from '../base/files/csv-writer.ts';
import { plain } from './output.ts';

type Fields = Record<string, unknown>;

interface Line {
  partition: number;
  offset: number;
  event?: Fields;
  error?: string;
}

async function* eventsIn(text: AsyncIterable<string>, meta?: boolean): AsyncGenerator<Fields[], void> {
  let rest = '';
  for await (const piece of text) {
    const lines = (rest + piece).split('\n');
    rest = lines.pop()!;
    const events = lines.flatMap<Fields>((line) => {
      const { event, error, ...place } = JSON.parse(line) as Line;
      if (error) console.error(`Partition ${place.partition}, offset ${place.offset}: ${plain(error)}`);
      return error ? [] : meta ? { ...event, _meta: place } : event!;
    });
    if (events.length > 0) yield events;
  }
}

const isRecord = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A row for each fix of a report. Other nested values stay whole, as JSON. */
function rowsOf({ fixes, _meta, ...event }: Fields): Fields[] {
  const spread =
    Array.isArray(fixes) && fixes.every(isRecord) ? fixes : [fixes === undefined ? {} : { fixes }];
  return spread.map((fix) => ({ ...event, ...fix, ...(_meta as Fields) }));
}

async function* asCsv(batches: AsyncGenerator<Fields[], void>): AsyncGenerator<string> {
  const first = await batches.next();
  if (first.done) return;
  const columns = [...new Set(first.value.flatMap(rowsOf).flatMap((row) => Object.keys(row)))];
  const cell = (value: unknown): unknown =>
    value === null || typeof value === 'string' || typeof value === 'number' ? value : JSON.stringify(value);
  const cells = (events: Fields[]): unknown[][] =>
    events.flatMap(rowsOf).map((row) => columns.map((column) => cell(row[column])));
  async function* rows(): AsyncGenerator<unknown[][]> {
    yield cells(first.value as Fields[]);
    for await (const events of batches) yield cells(events);
  }
  yield* csvStream(columns, rows());
}

/** Turns the API's lines into what `tail` prints. A record that cannot be decoded is named on stderr. */
export async function* formatEvents(
  text: AsyncIterable<string>,
  format: 'json' | 'jsonl' | 'csv',
  meta?: boolean,
): AsyncGenerator<string> {
  const batches = eventsIn(text, meta);
  if (format === 'csv') return void (yield* asCsv(batches));
  let opening = '[';
  for await (const events of batches) {
    const lines = events.map((event) => JSON.stringify(event));
    yield format === 'jsonl' ? `${lines.join('\n')}\n` : opening + lines.join(',');
    opening = ',';
  }
  if (format === 'json') yield opening === '[' ? '[]\n' : ']\n';
}
