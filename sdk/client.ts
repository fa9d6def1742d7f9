import { pino, type Logger } from 'pino';
import type { Registry } from 'prom-client';
import type { Topic, TopicLayout } from '../schemas/topic.ts';
import { type Admin, openAdmin } from './admin/admin.ts';
import { Inspector } from './admin/inspector.ts';
import { ClosedError } from './errors.ts';
import { Cluster } from './kafka/cluster.ts';
import { Codec } from './kafka/codec.ts';
import type { KafkaSettings } from './kafka/connection.ts';
import { type ReadEvent, readEvents, type ReadOptions } from './kafka/events.ts';
import { type ApplyEntry, SharedLog } from './kafka/log.ts';
import { KafkaProducer, type KafkaProducerOptions } from './kafka/producer.ts';
import { RegistryClient } from './kafka/registry-client.ts';
import { ensureTopics } from './kafka/topics.ts';
import { Control } from './stage/control.ts';
import type { Stage } from './stage/define.ts';
import { type Envelope, eventIn } from './stage/envelope.ts';
import { meterStages } from './stage/meters.ts';
import { Runner, type RunningStage } from './stage/runner.ts';

/** The content of an instance's `connection.json` fits as it is. */
export interface ConnectOptions {
  kafkaBrokers: string | string[];
  kafkaUsername?: string;
  kafkaPassword?: string;
  /** Default: `plain`. */
  kafkaMechanism?: NonNullable<KafkaSettings['sasl']>['mechanism'];
  kafkaTls?: KafkaSettings['tls'];
  /** Default: `milepost.` */
  kafkaPrefix?: string;
  schemaRegistryUrl: string;
  /** For the built-in registry. Any key reads schemas; only an admin key declares them. */
  key?: string;
  adminKey?: string;
  /** The instance's own address. With it, `adminKey` goes to no registry but the instance's. */
  url?: string;
  clientId?: string;
  /** Default: warnings, on stderr. */
  log?: Logger;
  /** Where stages show their metrics. */
  metrics?: Registry;
  /** Marks other libraries' errors as outages, such as a database driver's: by true, or by the name of what is down. */
  isOutage?(error: unknown): boolean | string;
}

/** A way to Milepost's topics over Kafka. It connects on first use. */
export const connect = (options: ConnectOptions): Client => new Client(options);

export class Client {
  /** The schema registry. */
  readonly schemas: Pick<RegistryClient, 'subjects' | 'versions' | 'version' | 'register'>;
  /** Says what a cluster must have, and looks at what it has. */
  readonly inspector: Inspector;
  readonly #options: ConnectOptions;
  readonly #cluster: Cluster;
  readonly #codec: Codec;
  readonly #log: Logger;
  readonly #metersFor: ReturnType<typeof meterStages>;
  readonly #stages = new Set<RunningStage>();
  readonly #opened: { close(): unknown }[] = [];
  #closed = false;

  constructor(options: ConnectOptions) {
    const {
      kafkaBrokers,
      kafkaUsername: username,
      kafkaPassword: password = '',
      kafkaPrefix: prefix = 'milepost.',
    } = options;
    if (!kafkaBrokers?.length || !options.schemaRegistryUrl) {
      throw new TypeError(
        'connect needs kafkaBrokers and schemaRegistryUrl; see connection.json in the data folder.',
      );
    }
    this.#options = options;
    this.#cluster = new Cluster({
      brokers: [kafkaBrokers].flat().flatMap((each) => each.trim().split(/\s*,\s*/)),
      sasl: username ? { mechanism: options.kafkaMechanism ?? 'plain', username, password } : undefined,
      tls: options.kafkaTls,
      clientId: options.clientId ?? `milepost-${process.pid}`,
      prefix,
    });
    const builtIn = !options.url || options.schemaRegistryUrl.startsWith(`${options.url}/`);
    const key = options.key ?? (builtIn ? options.adminKey : undefined);
    const registry = new RegistryClient(options.schemaRegistryUrl, key);
    this.schemas = registry;
    this.#codec = new Codec(registry, prefix);
    this.inspector = new Inspector(this.#cluster, this.#codec);
    this.#log = options.log ?? pino({ level: 'warn' }, process.stderr);
    this.#metersFor = meterStages(options.metrics);
  }

  /** Creates or grows topics and registers their schemas. Doing it again is harmless. */
  async declare(...topics: Topic<unknown, never>[]): Promise<void> {
    await ensureTopics(this.#cluster, topics);
    for (const topic of topics) await this.#codec.register(topic);
  }

  producer(options: KafkaProducerOptions = {}): KafkaProducer {
    return this.#own(new KafkaProducer(this.#cluster.settings, this.#codec, options));
  }

  /** Resolves once the stage is in its group. From then on it rides out outages until it is stopped. */
  async run<Event>(definition: Stage<Event>): Promise<RunningStage> {
    const stage = definition as Stage;
    const services = {
      stage,
      cluster: this.#cluster,
      codec: this.#codec,
      meters: this.#metersFor(stage.name),
      log: this.#log.child({ group: stage.name }),
      isOutage: (error: unknown) => this.#options.isOutage?.(error) ?? false,
    };
    const runner = new Runner(services, await this.#control());
    this.#stages.add(runner);
    await runner.start();
    return runner;
  }

  read<Event = unknown>(
    topic: Topic<Event, never> | string,
    options: ReadOptions = {},
  ): AsyncGenerator<ReadEvent<Event>[], void> {
    return readEvents(this.#cluster, this.#codec, topic, options);
  }

  /** Reads a topic's events from their envelopes. It gives nothing for bytes that cannot be decoded. */
  decoder<Event>(topic: Topic<Event, never>): (envelope: Envelope) => Promise<Event | undefined> {
    const decoder = this.#codec.decoder(topic);
    return (envelope) => eventIn(envelope, decoder);
  }

  readonly admin: () => Promise<Admin> = once(async () =>
    this.#own(await openAdmin(this.#cluster, this.#codec, await this.#control())),
  );

  async openLog<Entry>(
    layout: Pick<TopicLayout, 'name' | 'retention'>,
    apply: ApplyEntry<Entry>,
  ): Promise<SharedLog<Entry>> {
    return this.#own(await SharedLog.open(this.#cluster, layout, apply));
  }

  /** The brokers that the cluster reports now. It fails at once if none answers. */
  async brokers(): Promise<string[]> {
    return (await this.#cluster.describe([this.#cluster.named('control')])).brokers;
  }

  /** Stops every stage, each after finishing and committing what it has started. */
  async drain(): Promise<void> {
    await Promise.all([...this.#stages].map((stage) => stage.stop()));
  }

  /** Drains the stages, flushes the producers, and lets go of every connection. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.drain();
    await Promise.all(this.#opened.map((each) => each.close()));
    this.#cluster.close();
  }

  readonly #control = once(async () => this.#own(await Control.open(this.#cluster)));

  #own<Resource extends { close(): unknown }>(resource: Resource): Resource {
    if (this.#closed) {
      resource.close();
      throw new ClosedError('The client is closed.');
    }
    this.#opened.push(resource);
    return resource;
  }
}

/** Shares one result between callers, but not a failure. */
function once<Result>(open: () => Promise<Result>): () => Promise<Result> {
  let result: Promise<Result> | undefined;
  return () =>
    (result ??= open().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}
