export type Header = [name: string, value: Buffer | null];

export interface OutgoingRecord {
  /** The name in Kafka, with its prefix. */
  topic: string;
  /** By the key, unless given. */
  partition?: number;
  key: Buffer | null;
  value: Buffer | null;
  headers?: Header[];
}

export const NO_HEADERS: Header[] = [];

/** A restore writes this last: when the first cluster took the record, in milliseconds. */
export const RECEIVED_AT_HEADER = 'milepost.received-at';

/** A record as it was fetched. It points into the fetched bytes, since a slice for each record costs more than its decoding. */
export class FetchedRecord {
  offset = 0;
  timestamp = 0;
  keyStart = 0;
  /** -1 for none. */
  keyLength = -1;
  valueStart = 0;
  /** -1 for none. */
  valueLength = -1;
  headers = NO_HEADERS;
  readonly bytes: Buffer;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  /** A record that owns its bytes, so that keeping it does not keep a whole fetch in memory. */
  static of(parts: Pick<FetchedRecord, 'offset' | 'timestamp' | 'key' | 'value' | 'headers'>): FetchedRecord {
    const { key, value } = parts;
    const record = new FetchedRecord(Buffer.concat([key, value].filter((part) => part !== null)));
    record.offset = parts.offset;
    record.timestamp = parts.timestamp;
    record.keyLength = key?.length ?? -1;
    record.valueStart = key?.length ?? 0;
    record.valueLength = value?.length ?? -1;
    record.headers = parts.headers.map(([name, bytes]) => [name, bytes && Buffer.from(bytes)]);
    return record;
  }

  get key(): Buffer | null {
    return this.keyLength < 0 ? null : this.bytes.subarray(this.keyStart, this.keyStart + this.keyLength);
  }

  get keyText(): string | null {
    return this.keyLength < 0
      ? null
      : this.bytes.toString('utf8', this.keyStart, this.keyStart + this.keyLength);
  }

  get value(): Buffer | null {
    return this.valueLength < 0
      ? null
      : this.bytes.subarray(this.valueStart, this.valueStart + this.valueLength);
  }

  get size(): number {
    return this.keyLength + this.valueLength + 2;
  }

  header(name: string): Buffer | null | undefined {
    return this.headers.findLast((header) => header[0] === name)?.[1];
  }
}

/** An upper bound on a record's bytes inside a batch. */
export function sizeOf({ key, value, headers = NO_HEADERS }: OutgoingRecord): number {
  let size = 24 + (key?.length ?? 0) + (value?.length ?? 0);
  for (const [name, bytes] of headers) size += 10 + Buffer.byteLength(name) + (bytes?.length ?? 0);
  return size;
}
