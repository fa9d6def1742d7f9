import { hash } from 'node:crypto';
import { Binary, type Collection, type Db, type Filter } from 'mongodb';
import { piecesOf } from '../../base/pieces.ts';
import type { Revised } from '../../base/replace-all.ts';
import { DAY_MS } from '../history/window.ts';
import type { Cell } from './cells.ts';
import type { Progress } from './follow.ts';
import { byDay, firstAt, lastAt, merge, type Packed } from './packed.ts';

/** One for each truck. It is the only document that a live fix changes. */
export interface Tracker extends Revised, Progress, Cell {
  tenant: string;
  truck: string;
  /** The time of its oldest fix. */
  since: number;
  /** When its last report that was not imported arrived. */
  heardAt?: number;
  /** The fixes that are in no chunk yet. */
  tail: Binary;
}

/** Some of a truck's fixes of one UTC day. It never changes, and chunks may overlap. */
export interface Chunk {
  _id: string;
  first: number;
  last: number;
  fixes: Binary;
  expiresAt: Date;
}

/** A stretch of one truck's time, both ends included. */
export interface Span {
  prefix: string;
  from: number;
  to: number;
}

const CHUNK_FIXES = 4096;
const DAY_DIGITS = 7;
const HASH_LENGTH = 16;
const SPANS_PER_QUERY = 200;

export const trackersOf = (db: Db): Collection<Tracker> => db.collection('trackers');
export const chunksOf = (db: Db): Collection<Chunk> => db.collection('fixes');

export const bytesOf = (stored: Binary): Packed => stored.buffer as Buffer;

const dayId = (prefix: string, at: number): string =>
  prefix + String(Math.floor(Math.max(0, at) / DAY_MS)).padStart(DAY_DIGITS, '0');

export const toChunks = (prefix: string, fixes: Packed, expiresAt: Date): Chunk[] =>
  byDay(fixes, CHUNK_FIXES).map((run) => ({
    _id: dayId(prefix, firstAt(run)) + hash('sha256', run, 'base64url').slice(0, HASH_LENGTH),
    first: firstAt(run),
    last: lastAt(run),
    fixes: new Binary(run),
    expiresAt,
  }));

export const chunksIn = ({ prefix, from, to }: Span): Filter<Chunk> => ({
  _id: { $gte: dayId(prefix, from), $lt: dayId(prefix, to + DAY_MS) },
  first: { $lte: to },
  last: { $gte: from },
});

/** By prefix, the fixes of all chunks that reach into the spans. */
export async function loadSpans(db: Db, spans: Span[]): Promise<Map<string, Packed>> {
  const runs = new Map(spans.map(({ prefix }) => [prefix, [] as Packed[]]));
  for (const $or of piecesOf(spans.map(chunksIn), SPANS_PER_QUERY)) {
    const chunks = await chunksOf(db).find({ $or }, { batchSize: 10_000 }).toArray();
    for (const { _id, fixes } of chunks.sort((one, other) => one.first - other.first))
      runs.get(_id.slice(0, -DAY_DIGITS - HASH_LENGTH))!.push(bytesOf(fixes));
  }
  return new Map([...runs].map(([prefix, each]) => [prefix, merge(each)]));
}
