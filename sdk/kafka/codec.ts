import type { Topic } from '../../schemas/topic.ts';
import { NotFoundError } from '../errors.ts';
import { EventDecoder } from './decoder.ts';
import { EventEncoder } from './encoder.ts';
import type { RegistryClient, SchemaStanding } from './registry-client.ts';

/** Hands out each topic's encoder and decoder, asking the registry once for a schema's id. */
export class Codec {
  readonly #registry: RegistryClient;
  readonly #prefix: string;
  readonly #encoders = new Map<object, EventEncoder<never> | Promise<EventEncoder<never>>>();

  constructor(registry: RegistryClient, prefix: string) {
    this.#registry = registry;
    this.#prefix = prefix;
  }

  /** Looks first, so that a schema that is already there needs no right to write. */
  async register(topic: Topic<unknown, never>): Promise<void> {
    const subject = this.#subjectOf(topic);
    const id = await this.#registry.idOf(subject, topic.schema).catch((error: unknown) => {
      if (error instanceof NotFoundError) return this.#registry.register(subject, topic.schema);
      throw error;
    });
    this.#remember(topic, id);
  }

  standing(topic: Topic<unknown, never>): Promise<SchemaStanding> {
    return this.#registry.standing(this.#subjectOf(topic), topic.schema);
  }

  /** A promise only until the id is known, so that the usual case awaits nothing. */
  encoder<Input>(topic: Topic<unknown, Input>): EventEncoder<Input> | Promise<EventEncoder<Input>> {
    if (!this.#encoders.has(topic)) {
      const learning = this.#registry.idOf(this.#subjectOf(topic), topic.schema).then(
        (id) => this.#remember(topic, id),
        (error: unknown) => {
          this.#encoders.delete(topic);
          throw error;
        },
      );
      this.#encoders.set(topic, learning);
    }
    return this.#encoders.get(topic) as EventEncoder<Input>;
  }

  decoder<Event>(topic?: Topic<Event, never>): EventDecoder<Event> {
    return new EventDecoder(this.#registry, topic?.schema);
  }

  #subjectOf({ name }: Topic<unknown, never>): string {
    return `${this.#prefix}${name}-value`;
  }

  #remember(topic: Topic<unknown, never>, id: number): EventEncoder<never> {
    const encoder = new EventEncoder(topic, this.#prefix + topic.name, id);
    this.#encoders.set(topic, encoder);
    return encoder;
  }
}
