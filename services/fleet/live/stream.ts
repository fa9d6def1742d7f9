import { pause } from '../../../sdk/index.ts';
import { showTruck } from '../trucks/list.ts';
import type { Truck } from '../trucks/scan.ts';
import type { Changes } from './changes.ts';

export interface Reader {
  /** The stored trucks: the first of them, and the others as they are read. */
  first: Truck[];
  rest: AsyncIterable<Truck[]>;
  changes: Changes;
  /** Breaks the connection. */
  drop(): void;
  signal: AbortSignal;
}

const EVERY_MS = 500;
// Proxies close a connection that stays silent.
const KEEP_ALIVE_MS = 15_000;
const PATIENCE_MS = 15_000;
// So that a large fleet on a slow line still shows progress.
const TRUCKS_PER_EVENT = 1000;

function* eventsOf(name: string, trucks: Truck[]): Generator<string> {
  let start = 0;
  do {
    const items = trucks.slice(start, (start += TRUCKS_PER_EVENT)).map(showTruck);
    yield `event: ${name}\ndata: ${JSON.stringify(items)}\n\n`;
  } while (start < trucks.length);
}

async function* allEvents(reader: Reader): AsyncGenerator<string> {
  const { first, rest, changes, signal } = reader;
  changes.skip(first);
  yield* eventsOf('trucks', first.splice(0));
  for await (const trucks of rest) {
    changes.skip(trucks);
    if (trucks.length > 0) yield* eventsOf('trucks', trucks);
  }
  for (let sentAt = Date.now(); ;) {
    await pause(EVERY_MS, signal);
    if (signal.aborted) return;
    const positions = changes.take();
    if (positions.length > 0) yield* eventsOf('positions', positions);
    else if (Date.now() - sentAt >= KEEP_ALIVE_MS) yield ':\n\n';
    else continue;
    sentAt = Date.now();
  }
}

/** Server-sent events. The next one is made only when the connection has taken the last. */
export async function* streamTo(reader: Reader): AsyncGenerator<string> {
  for await (const event of allEvents(reader)) {
    const patience = setTimeout(() => reader.drop(), PATIENCE_MS);
    try {
      yield event;
    } finally {
      clearTimeout(patience);
    }
  }
}
