import { type AnyBulkWriteOperation, type Db, type Filter } from 'mongodb';
import { groupBy } from '../../base/group-by.ts';
import { insertNew, isDuplicate } from '../../base/mongo.ts';
import { piecesOf } from '../../base/pieces.ts';
import { BucketWrite } from './bucket-write.ts';
import { type Bucket, bucketId, bucketPrefix, bucketsOf, marksOf, type TruckMark } from './documents.ts';
import { gather, type ReceivedReport, type TruckSlots } from './gather.ts';
import { oldestBucket, type WindowSettings } from './window.ts';

// MongoDB works on one request with one core, and each waits for the journal.
const WRITES_AT_ONCE = 4;
const MIN_TRUCKS_PER_WRITE = 200;
// Ranges that share a delete cost half as much, but a long list takes MongoDB quadratic time.
const RANGES_PER_DELETE = 50;

/**
 * Writes reports into their trucks' windows. Any order, and any number of repeats, give the same result.
 * `admit` picks the trucks that may be written.
 */
export async function writeHistory(
  db: Db,
  window: WindowSettings,
  reports: ReceivedReport[],
  admit = (trucks: TruckSlots[]): Promise<TruckSlots[]> => Promise.resolve(trucks),
): Promise<void> {
  const { trucks: gathered, bytes } = gather(reports, window);
  const trucks = await admit(gathered);
  const size = Math.max(MIN_TRUCKS_PER_WRITE, Math.ceil(trucks.length / WRITES_AT_ONCE));
  await Promise.all(piecesOf(trucks, size).map((part) => writeTrucks(db, window, part, bytes)));
}

async function writeTrucks(
  db: Db,
  window: WindowSettings,
  trucks: TruckSlots[],
  bytes: Buffer,
): Promise<void> {
  const marks = await marksOf(db)
    .find(
      { _id: { $in: trucks.map(({ key }) => key) } },
      { projection: { bucket: 1 }, batchSize: trucks.length + 1 },
    )
    .toArray();
  const marked = new Map(marks.map(({ _id, bucket }) => [_id, bucket]));
  const fresh: BucketWrite[] = [];
  const changes: AnyBulkWriteOperation<Bucket>[] = [];
  const behind: Filter<Bucket>[] = [];
  const newMarks: TruckMark[] = [];
  const movedMarks: TruckMark[] = [];

  for (const { key, tenant, truck, newestBucket, buckets } of trucks) {
    const prefix = bucketPrefix(tenant, truck);
    const mark = marked.get(key) ?? -1;
    const oldest = oldestBucket(Math.max(mark, newestBucket), window);
    for (const [number, slots] of buckets) {
      if (number < oldest) continue;
      const bucket = new BucketWrite(bucketId(prefix, number), slots, bytes);
      // The mark is only a hint that a bucket is new: one that exists after all is merged below.
      if (number > mark) fresh.push(bucket);
      else changes.push(bucket.asMerge());
    }
    if (newestBucket <= mark) continue;
    (mark < 0 ? newMarks : movedMarks).push({ _id: key, bucket: newestBucket });
    if (mark >= 0 && oldest > 0)
      behind.push({ _id: { $gte: bucketId(prefix, 0), $lt: bucketId(prefix, oldest) } });
  }

  for (const existing of await insertNew(bucketsOf(db), fresh)) changes.push(existing.asMerge());
  for (const $or of piecesOf(behind, RANGES_PER_DELETE)) changes.push({ deleteMany: { filter: { $or } } });
  const write = (): Promise<unknown> => bucketsOf(db).bulkWrite(changes, { ordered: false });
  // A duplicate means that another batch made the same bucket at the same moment.
  if (changes.length > 0)
    await write().catch((error: Error) => (isDuplicate(error) ? write() : Promise.reject(error)));

  // Last, so that a mark never points at a bucket that is not there.
  await moveMarks(db, [...movedMarks, ...(await insertNew(marksOf(db), newMarks))]);
}

/** Trucks enter a bucket at about the same time, so one update moves many. */
async function moveMarks(db: Db, marks: TruckMark[]): Promise<void> {
  const moves = [...groupBy(marks, ({ bucket }) => bucket)].map(([bucket, moved]) => ({
    updateMany: { filter: { _id: { $in: moved.map(({ _id }) => _id) } }, update: { $max: { bucket } } },
  }));
  if (moves.length > 0) await marksOf(db).bulkWrite(moves, { ordered: false });
}
