import type { Topic } from '../../schemas/topic.ts';
import { mayPass, type SendLimits } from '../batcher.ts';
import { describeError, InvalidEventError, SendTimeoutError } from '../errors.ts';
import { complete, type Draft, type Producer, type Receipt, type SendOptions } from '../producer.ts';
import { endsWithin, pause, probeDelay } from '../waiting.ts';
import type { Codec } from './codec.ts';
import type { KafkaSettings } from './connection.ts';
import type { EventEncoder } from './encoder.ts';
import type { OutgoingRecord } from './record.ts';
import { Writer } from './writer.ts';

export interface KafkaProducerOptions extends SendLimits {
  /** The tenant's id, for events that name none. */
  tenant?: string;
}

export class KafkaProducer implements Producer {
  readonly #codec: Codec;
  readonly #writer: Writer;
  readonly #options: KafkaProducerOptions;
  readonly #encoders = new Map<object, Promise<unknown>>();

  constructor(settings: KafkaSettings, codec: Codec, options: KafkaProducerOptions) {
    this.#codec = codec;
    this.#writer = new Writer(settings, options);
    this.#options = options;
  }

  async send<Input>(
    topic: Topic<unknown, Input>,
    draft: NoInfer<Draft<Input>>,
    options?: SendOptions,
  ): Promise<Receipt> {
    const { id, event, rejected } = complete(topic, draft, this.#options.tenant);
    const encoder = await this.#encoder(topic);
    // Not awaited here, which would keep the event in memory beside its bytes.
    return this.#writer.write([encoder.encode(event, options?.traceparent)]).then(() => ({ id, rejected }));
  }

  /** Like a `send` for each event, at less cost. An event that is refused has its error in its place. */
  async sendAll<Input>(
    topic: Topic<unknown, Input>,
    drafts: NoInfer<Draft<Input>>[],
    options?: SendOptions,
  ): Promise<(Receipt | InvalidEventError)[]> {
    const encoder = await this.#encoder(topic);
    const records: OutgoingRecord[] = [];
    const outcomes = drafts.map((draft) => {
      try {
        const { id, event, rejected } = complete(topic, draft, this.#options.tenant);
        records.push(encoder.encode(event, options?.traceparent));
        return { id, rejected };
      } catch (error) {
        if (error instanceof InvalidEventError) return error;
        throw error;
      }
    });
    await this.#writer.write(records);
    return outcomes;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#encoders.values());
    await this.#writer.close();
  }

  /** Every call awaits the same promise, so calls go on in the order in which they were made. */
  #encoder<Input>(topic: Topic<unknown, Input>): Promise<EventEncoder<Input>> {
    let encoder = this.#encoders.get(topic);
    if (!encoder) {
      this.#encoders.set(topic, (encoder = this.#findEncoder(topic)));
      encoder.catch(() => this.#encoders.delete(topic));
    }
    return encoder as Promise<EventEncoder<Input>>;
  }

  async #findEncoder<Input>(topic: Topic<unknown, Input>): Promise<EventEncoder<Input>> {
    const deadline = Date.now() + (this.#options.timeoutMs ?? 30_000);
    let reason = 'no answer';
    for (let failures = 0; Date.now() < deadline; failures++) {
      try {
        const encoder = Promise.resolve(this.#codec.encoder(topic));
        if (await endsWithin(deadline - Date.now(), encoder)) return await encoder;
      } catch (error) {
        if (!mayPass(error)) throw error;
        reason = describeError(error);
        await pause(Math.min(deadline - Date.now(), probeDelay(failures)));
      }
    }
    throw new SendTimeoutError(`The schema registry did not answer in time: ${reason}`);
  }
}
