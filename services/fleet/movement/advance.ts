import { Binary, type Db } from 'mongodb';
import type { FleetEventInput } from '../../../sdk/index.ts';
import { findAll } from '../../base/find-by-id.ts';
import { bucketPrefix, truckKey } from '../history/documents.ts';
import type { Watch } from '../watches.ts';
import { cellOf } from './cells.ts';
import {
  bytesOf,
  type Chunk,
  loadSpans,
  type Span,
  toChunks,
  type Tracker,
  trackersOf,
} from './documents.ts';
import { checkpointFor, follow, inReach, startProgress } from './follow.ts';
import type { Reported } from './gather.ts';
import { newsOf } from './news.ts';
import {
  between,
  byDay,
  countOf,
  firstAt,
  lastAt,
  lastFix,
  merge,
  NO_FIXES,
  type Packed,
  unknownTo,
} from './packed.ts';

const TAIL_FIXES = 64;

interface Truck extends Reported {
  prefix: string;
  stored?: Tracker;
  since: number;
}

/** What a batch leads to. */
export interface Advance {
  events: FleetEventInput[];
  chunks: Chunk[];
  added: Tracker[];
  changed: Tracker[];
}

/** Each truck's stored fixes in the spans that it asks for. In order and without repeats, none asks. */
async function recall(
  db: Db,
  trucks: Truck[],
  spansOf: (truck: Truck, stored: Tracker) => Span[],
): Promise<Packed[]> {
  const loaded = await loadSpans(
    db,
    trucks.flatMap((truck) => (truck.stored ? spansOf(truck, truck.stored) : [])),
  );
  return trucks.map(({ prefix, stored }) => {
    const fixes = loaded.get(prefix);
    // A chunk that is ahead of its tracker is from a batch that did not finish, and is coming again.
    return fixes && stored ? between(merge([fixes, bytesOf(stored.tail)]), 0, stored.now.after) : NO_FIXES;
  });
}

const mayRepeat = ({ prefix, quiet, live }: Truck, { now }: Tracker): Span[] =>
  [quiet, live]
    .flatMap((fixes) => byDay(between(fixes, 0, now.after)))
    .map((run) => ({ prefix, from: firstAt(run), to: lastAt(run) }));

function toFollowAgain({ prefix, quiet, live }: Truck, stored: Tracker): Span[] {
  const [firstQuiet, firstLive] = [firstAt(inReach(stored, quiet)), firstAt(inReach(stored, live))];
  const [first, to] = [Math.min(firstQuiet, firstLive), stored.now.after];
  if (first > to && firstLive > lastAt(quiet)) return [];
  return [{ prefix, from: checkpointFor(stored, Math.min(first, to)).after + 1, to }];
}

/** Works out, without writing, what some trucks' reports change. A fix that is stored already changes nothing. */
export async function advance(
  db: Db,
  reported: Reported[],
  watches: Map<string, Watch>,
  expiresAt: Date,
): Promise<Advance> {
  const trackers = await findAll(
    trackersOf(db),
    reported.map(({ tenant, truck }) => truckKey(tenant, truck)),
  );
  const trucks = reported.map((each, index): Truck => ({
    ...each,
    prefix: bucketPrefix(each.tenant, each.truck),
    stored: trackers[index],
    // Repeats count too: their chunk may be from a batch that did not get to write the tracker.
    since: Math.min(trackers[index]?.since ?? Infinity, firstAt(each.quiet), firstAt(each.live)),
  }));
  for (const [index, known] of (await recall(db, trucks, mayRepeat)).entries()) {
    const truck = trucks[index]!;
    [truck.quiet, truck.live] = [unknownTo(known, truck.quiet), unknownTo(known, truck.live)];
  }
  const recent = await recall(db, trucks, toFollowAgain);

  const result: Advance = { events: [], chunks: [], added: [], changed: [] };
  for (const [
    index,
    { tenant, truck, prefix, stored, since, quiet, live, heardAt: heard = 0 },
  ] of trucks.entries()) {
    const heardAt = Math.max(heard, stored?.heardAt ?? 0) || undefined;
    if (quiet.length + live.length === 0 && heardAt === stored?.heardAt && since === stored?.since) continue;

    const watch = watches.get(tenant)!;
    const start = stored ?? startProgress(since);
    const { progress } = follow(start, recent[index]!, quiet, watch, truck);
    const step = follow(progress, merge([recent[index]!, quiet]), live, watch, truck);
    for (const event of newsOf(step, watch, tenant, truck)) result.events.push(event);

    const tail = merge([stored ? bytesOf(stored.tail) : NO_FIXES, quiet, live]);
    // After late fixes alone, the newest may be in a chunk.
    const hasNewest = lastAt(tail) >= step.progress.now.after;
    const { row, column } = hasNewest ? cellOf(lastFix(tail)) : stored!;
    const full = countOf(tail) >= TAIL_FIXES;
    if (full) result.chunks.push(...toChunks(prefix, tail, expiresAt));
    (stored ? result.changed : result.added).push({
      _id: truckKey(tenant, truck),
      revision: stored?.revision,
      tenant,
      truck,
      since,
      heardAt,
      row,
      column,
      tail: new Binary(full ? NO_FIXES : tail),
      now: step.progress.now,
      earlier: step.progress.earlier,
    });
  }
  return result;
}
