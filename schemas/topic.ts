/** A part of an event, or an item of a list, that was left out. */
export interface Rejection {
  index: number;
  reason: string;
}

/** What is left of an event after its topic's rules: something to keep, or the reason why nothing is. */
export type Screened<Event> = { event: Event; rejected: Rejection[] } | { refusal: string };

/** How a topic is laid out in Kafka. Names are without the instance's prefix. */
export interface TopicLayout {
  name: string;
  partitions: number;
  /** Days to keep events; `compact` keeps the last record of each key for good. */
  retention: number | 'compact';
  /** Where there is no replica, flush to disk before acknowledging. */
  flushFirst?: boolean;
  maxRecordBytes?: number;
}

export interface Topic<Event = unknown, Input = Event> extends TopicLayout {
  /** The Avro schema, as JSON text. */
  schema: string;
  /** Events with the same key share a partition and keep their order. */
  key(event: Input): string;
  /** Rules beyond the schema. They run when an event is sent, and again when it is read. */
  screen?<Given extends Input>(event: Given, receivedAt: number): Screened<Given>;
  /** Only carries the type of a decoded event. */
  readonly decoded?: Event;
}

export interface TopicDefinition<Input>
  extends Pick<Topic<unknown, Input>, 'name' | 'key' | 'screen'>, Partial<Omit<TopicLayout, 'name'>> {
  schema: object | string;
}

export function defineTopic<Event, Input = Event>(definition: TopicDefinition<Input>): Topic<Event, Input> {
  const { schema } = definition;
  assertKafkaName('topic', definition.name);
  return {
    partitions: 12,
    retention: 30,
    ...definition,
    schema: typeof schema === 'string' ? schema : JSON.stringify(schema),
  };
}

export function assertKafkaName(kind: string, name: string): void {
  if (!/^[\w.-]{1,200}$/.test(name) || /\.(retry|dlq)$/.test(name)) {
    throw new TypeError(
      `"${name}" cannot name a ${kind}: use up to 200 letters, digits, ".", "_" and "-", not ending in .retry or .dlq.`,
    );
  }
}
