import avro from 'avsc';
import type { Topic } from '../../schemas/topic.ts';
import { MAX_BATCH_BYTES } from '../batcher.ts';
import { describeError, InvalidEventError } from '../errors.ts';
import type { OutgoingRecord } from './record.ts';

/** The Confluent wire format puts a zero byte and the schema's id before the Avro bytes. */
export const WIRE_HEADER_BYTES = 5;
const SLAB_BYTES = 64 * 1024;

/** Turns one topic's events into records. */
export class EventEncoder<Input> {
  readonly #topic: Topic<unknown, Input>;
  readonly #kafkaName: string;
  readonly #schemaId: number;
  readonly #type: avro.Type;
  // Values are cut from a shared buffer, since allocating one costs more than encoding it.
  #slab = Buffer.alloc(0);
  #used = 0;

  constructor(topic: Topic<unknown, Input>, kafkaName: string, schemaId: number) {
    this.#topic = topic;
    this.#kafkaName = kafkaName;
    this.#schemaId = schemaId;
    this.#type = avro.Type.forSchema(JSON.parse(topic.schema) as avro.Schema);
  }

  encode(event: Input, traceparent?: string): OutgoingRecord {
    const value = this.#valueOf(event);
    return {
      topic: this.#kafkaName,
      key: Buffer.from(this.#topic.key(event)),
      value,
      headers: traceparent ? [['traceparent', Buffer.from(traceparent)]] : undefined,
    };
  }

  #valueOf(event: Input): Buffer {
    const start = this.#used;
    const end = this.#write(event, start + WIRE_HEADER_BYTES);
    const size = (end < 0 ? this.#slab.length - end : end) - start;
    if (size > MAX_BATCH_BYTES) throw new InvalidEventError(`The event is over ${MAX_BATCH_BYTES} bytes.`);
    if (end < 0) {
      this.#slab = Buffer.allocUnsafe(Math.max(SLAB_BYTES, size));
      this.#used = 0;
      return this.#valueOf(event);
    }
    this.#slab[start] = 0;
    this.#slab.writeInt32BE(this.#schemaId, start + 1);
    this.#used = end;
    return this.#slab.subarray(start, end);
  }

  /** The position after the event, or minus the number of bytes that did not fit. */
  #write(event: Input, at: number): number {
    try {
      return this.#type.encode(event, this.#slab, at);
    } catch (error) {
      const faults: string[] = [];
      this.#type.isValid(event, {
        errorHook: (path, _value, type) => faults.push(`${path.join('.') || 'it'} must be ${wordsFor(type)}`),
      });
      throw new InvalidEventError(
        `The event does not fit ${this.#topic.name}: ${faults[0] ?? describeError(error)}`,
      );
    }
  }
}

function wordsFor(type: avro.Type): string {
  const { types, symbols } = type as { types?: avro.Type[]; symbols?: string[] };
  return (types?.map(wordsFor) ?? symbols ?? [type.typeName]).join(' or ');
}
