import type { Db } from 'mongodb';
import type { Point } from '../../../schemas/locations.ts';
import { bucketPrefix } from '../history/documents.ts';
import { DAY_MS } from '../history/window.ts';
import type { Watch } from '../watches.ts';
import { bytesOf, chunksIn, chunksOf, type Tracker } from './documents.ts';
import type { Episode } from './episode.ts';
import { Journey } from './journey.ts';
import { between, eachFix, firstAt, merge, type Packed } from './packed.ts';

/** A truck whose past is asked for. */
export interface Subject {
  db: Db;
  tracker: Tracker;
  watch: Watch;
}

// After a trip this long, what went before no longer shows in a journey's state.
const FRESH_START_METRES = 1000;
const LOOK_FURTHER = 8;

/** A truck's fixes in order, about a day at a time. */
async function* storedFixes({ db, tracker }: Subject, from: number, to: number): AsyncGenerator<Packed> {
  if (to < tracker.since) return;
  const span = { prefix: bucketPrefix(tracker.tenant, tracker.truck), from, to };
  const tail = bytesOf(tracker.tail);
  let runs: Packed[] = [];
  let next = from;
  const upTo = (end: number): Packed => {
    runs.push(between(tail, next, end));
    // Chunks seldom overlap, so in this order there is mostly nothing left to sort.
    return between(merge(runs.sort((one, other) => firstAt(one) - firstAt(other))), next, end);
  };

  for await (const { first, fixes } of chunksOf(db).find(chunksIn(span), {
    sort: { _id: 1 },
    batchSize: 200,
  })) {
    const day = Math.floor(first / DAY_MS) * DAY_MS;
    if (day > next) {
      yield upTo(day - 1);
      [runs, next] = [[], day];
    }
    runs.push(bytesOf(fixes));
  }
  yield upTo(to);
}

/**
 * A truck's journey just before a time. It starts as far back as it takes for the episodes that are under
 * way to be whole, so that an answer never depends on the range that was asked for.
 */
async function journeyUpTo(subject: Subject, at: number): Promise<Journey> {
  for (let back = DAY_MS; ; back *= LOOK_FURTHER) {
    const journey = new Journey(subject.watch, subject.tracker.truck);
    for await (const fixes of storedFixes(subject, at - back, at - 1))
      eachFix(fixes, (fix) => journey.add(fix));
    const { episodes } = journey;
    const afresh = episodes.some(({ metres = 0, end }) => end && end.at < at && metres > FRESH_START_METRES);
    if (at - back <= subject.tracker.since || (afresh && !episodes.some(({ found, end }) => found && !end)))
      return journey;
  }
}

/** Goes through a truck's fixes from a time on, until `enough` says so or they end. */
export async function replay(
  subject: Subject,
  from: number,
  enough: (journey: Journey) => boolean,
  beforeEach?: (journey: Journey, fix: Point) => void,
): Promise<Journey> {
  const journey = await journeyUpTo(subject, from);
  for await (const fixes of storedFixes(subject, from, subject.tracker.now.after)) {
    eachFix(fixes, (fix) => {
      beforeEach?.(journey, fix);
      journey.add(fix);
    });
    if (enough(journey)) break;
  }
  return journey;
}

export const sortKey = ({ start, subject = '' }: Episode): string =>
  `${String(start.at).padStart(15, '0')} ${subject}`;

/** The first `most` wanted episodes that reach into a range, each of them whole, and the last believed fix. */
export async function episodesIn(
  subject: Subject,
  { from, to }: { from: number; to: number },
  wanted: (episode: Episode, last: Point) => boolean,
  most = Infinity,
): Promise<{ episodes: Episode[]; last: Point }> {
  const pick = ({ episodes, last }: Journey): Episode[] =>
    episodes
      .filter((each) => each.start.at <= to && (each.end ?? last!).at >= from && wanted(each, last!))
      .sort((one, other) => (sortKey(one) < sortKey(other) ? -1 : 1))
      .slice(0, most);
  const journey = await replay(subject, from, (sofar) => {
    const picked = pick(sofar);
    return (sofar.settledUpTo > to || picked.length === most) && picked.every(({ end }) => end);
  });
  return { episodes: pick(journey), last: journey.last! };
}

/** By default, the week that ends with the truck's newest fix. */
export function rangeOf(
  { tracker }: Subject,
  asked: { from?: number; to?: number },
): { from: number; to: number } {
  const to = Math.min(asked.to ?? Infinity, tracker.now.after);
  return { from: asked.from ?? to - 7 * DAY_MS, to };
}
