import { type AnyBulkWriteOperation, Binary } from 'mongodb';
import type { Bucket } from './documents.ts';
import { SLOT_BYTES } from './slot.ts';
import { BUCKET_SLOTS } from './window.ts';

// The driver serialises one document at a time and without a pause, so all can borrow the same values.
// A value of its own for each point would cost more to collect than to store.
const borrowed = Array.from({ length: BUCKET_SLOTS }, () => new Binary(new Uint8Array(SLOT_BYTES)));

/** Slots on their way into a bucket. It becomes a document only while the driver serialises it. */
export class BucketWrite implements Bucket {
  [slot: number]: Binary;
  readonly _id: string;
  readonly #starts: (number | undefined)[];
  readonly #bytes: Buffer;

  constructor(id: string, starts: (number | undefined)[], bytes: Buffer) {
    this._id = id;
    this.#starts = starts;
    this.#bytes = bytes;
  }

  toBSON(): Bucket {
    return this.#fill({ _id: this._id });
  }

  /** `updateMany` spares MongoDB the record that makes `updateOne` safe to retry, which is 40% of its cost. */
  asMerge(): AnyBulkWriteOperation<Bucket> {
    const $max = { toBSON: () => this.#fill({}) };
    return {
      updateMany: { filter: { _id: this._id }, update: { $max: $max as unknown as Bucket }, upsert: true },
    };
  }

  #fill<Fields extends Record<number, Binary>>(fields: Fields): Fields {
    for (let slot = 0; slot < BUCKET_SLOTS; slot++) {
      const start = this.#starts[slot];
      if (start === undefined) continue;
      const { buffer } = ((fields as Record<number, Binary>)[slot] = borrowed[slot]!);
      for (let index = 0; index < SLOT_BYTES; index++) buffer[index] = this.#bytes[start + index]!;
    }
    return fields;
  }
}
