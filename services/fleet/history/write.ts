import { type AnyBulkWriteOperation, Binary, type Db } from 'mongodb';
import { insertNew } from '../../base/mongo.ts';
import { type Bucket, bucketId, bucketPrefix, bucketsOf, marksOf, type TruckMark } from './documents.ts';
import { gather, type ReceivedReport, type TruckSlots } from './gather.ts';
import { SLOT_BYTES } from './slot.ts';
import { oldestBucket, type WindowSettings } from './window.ts';

// Keeps each request, and the documents that exist at once, small.
const TRUCKS_PER_WRITE = 1000;

/** Writes reports into their trucks' windows. Any order, and any number of repeats, give the same result. */
export async function writeHistory(db: Db, window: WindowSettings, reports: ReceivedReport[]): Promise<void> {
  const { trucks, bytes } = gather(reports, window);
  for (let start = 0; start < trucks.length; start += TRUCKS_PER_WRITE) {
    await writeTrucks(db, window, trucks.slice(start, start + TRUCKS_PER_WRITE), bytes);
  }
}

async function writeTrucks(
  db: Db,
  window: WindowSettings,
  trucks: TruckSlots[],
  bytes: Buffer,
): Promise<void> {
  const marks = await marksOf(db)
    .find({ _id: { $in: trucks.map(({ key }) => key) } }, { batchSize: trucks.length + 1 })
    .toArray();
  const marked = new Map(marks.map(({ _id, bucket }) => [_id, bucket]));
  const fresh: Bucket[] = [];
  const changes: AnyBulkWriteOperation<Bucket>[] = [];
  const newMarks: TruckMark[] = [];
  const movedMarks: TruckMark[] = [];

  for (const { key, tenant, truck, newestBucket, buckets } of trucks) {
    const prefix = bucketPrefix(tenant, truck);
    const mark = marked.get(key) ?? -1;
    const oldest = oldestBucket(Math.max(mark, newestBucket), window);
    for (const [number, slots] of buckets) {
      if (number < oldest) continue;
      const bucket: Bucket = { _id: bucketId(prefix, number) };
      slots.forEach((start, slot) => (bucket[slot] = new Binary(bytes.subarray(start, start! + SLOT_BYTES))));
      // The mark is only a hint that a bucket is new: one that exists after all is merged below.
      if (number > mark) fresh.push(bucket);
      else changes.push(merge(bucket));
    }
    if (newestBucket <= mark) continue;
    (mark < 0 ? newMarks : movedMarks).push({ _id: key, bucket: newestBucket });
    if (mark >= 0 && oldest > 0) {
      changes.push({
        deleteMany: { filter: { _id: { $gte: bucketId(prefix, 0), $lt: bucketId(prefix, oldest) } } },
      });
    }
  }

  for (const existing of await insertNew(bucketsOf(db), fresh)) changes.push(merge(existing));
  if (changes.length > 0) await bucketsOf(db).bulkWrite(changes, { ordered: false });

  // Last, so that a mark never points at a bucket that is not there.
  const moves = [...movedMarks, ...(await insertNew(marksOf(db), newMarks))].map(({ _id, bucket }) => ({
    updateOne: { filter: { _id }, update: { $max: { bucket } }, upsert: true },
  }));
  if (moves.length > 0) await marksOf(db).bulkWrite(moves, { ordered: false });
}

const merge = ({ _id, ...slots }: Bucket): AnyBulkWriteOperation<Bucket> => ({
  updateOne: { filter: { _id }, update: { $max: slots }, upsert: true },
});
