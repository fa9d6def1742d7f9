import avro from 'avsc';
import { describeError, InvalidEventError } from '../errors.ts';
import { BoundedTap } from './bounded-tap.ts';
import { WIRE_HEADER_BYTES } from './encoder.ts';
import type { FetchedRecord } from './record.ts';
import type { RegistryClient } from './registry-client.ts';

interface AvroReader {
  _read(tap: BoundedTap): unknown;
}

// By default avsc gives each event enumerable methods, which `for…in` and validators take for fields.
const typeOf = (schema: string): avro.Type =>
  avro.Type.forSchema(JSON.parse(schema) as avro.Schema, { omitRecordMethods: true });

function schemaIdOf({ bytes, valueStart, valueLength }: FetchedRecord): number | undefined {
  return valueLength >= WIRE_HEADER_BYTES && bytes[valueStart] === 0
    ? bytes.readUInt32BE(valueStart + 1)
    : undefined;
}

/** Turns records into events: in the reader's schema if there is one, else as each was written. */
export class EventDecoder<Event> {
  readonly #registry: RegistryClient;
  readonly #type?: avro.Type;
  /** A text in place of a reader says why records with that id cannot be read. */
  readonly #readers = new Map<number, AvroReader | string>();
  readonly #learning = new Map<number, Promise<void>>();
  readonly #tap = new BoundedTap(Buffer.alloc(0), 0);

  constructor(registry: RegistryClient, readerSchema?: string) {
    this.#registry = registry;
    this.#type = readerSchema === undefined ? undefined : typeOf(readerSchema);
  }

  /** Whether the record can be decoded, or refused, without asking the registry. */
  knows(record: FetchedRecord): boolean {
    const id = schemaIdOf(record);
    return id === undefined || this.#readers.has(id);
  }

  /** A promise only when the record's schema has to be fetched first. */
  prepare(record: FetchedRecord): Promise<void> | undefined {
    if (this.knows(record)) return undefined;
    const id = schemaIdOf(record)!;
    if (!this.#learning.has(id))
      this.#learning.set(
        id,
        this.#learn(id).finally(() => this.#learning.delete(id)),
      );
    return this.#learning.get(id);
  }

  decode(record: FetchedRecord): Event {
    if (record.valueLength <= 0) throw new InvalidEventError('The record is empty.');
    const id = schemaIdOf(record);
    if (id === undefined) throw new InvalidEventError('The record is not Avro in the Confluent wire format.');
    const reader = this.#readers.get(id) ?? `The registry has no schema with id ${id}.`;
    if (typeof reader === 'string') throw new InvalidEventError(reader);

    const tap = this.#tap;
    tap.buf = record.bytes;
    tap.pos = record.valueStart + WIRE_HEADER_BYTES;
    tap.end = record.valueStart + record.valueLength;
    try {
      const event = reader._read(tap) as Event;
      if (tap.pos !== tap.end) throw new Error('its length is wrong');
      return event;
    } catch (error) {
      throw new InvalidEventError(`The record does not fit schema ${id}: ${describeError(error)}`);
    }
  }

  /** An unknown id is not remembered: it may be registered before the dead letter is replayed. */
  async #learn(id: number): Promise<void> {
    const schema = await this.#registry.schemaOf(id);
    if (schema === undefined) return;
    try {
      const writer = typeOf(schema);
      const reader = this.#type?.equals(writer) ? this.#type : (this.#type?.createResolver(writer) ?? writer);
      this.#readers.set(id, reader as AvroReader);
    } catch (error) {
      this.#readers.set(id, `Schema ${id} is not compatible with this topic: ${describeError(error)}`);
    }
  }
}
