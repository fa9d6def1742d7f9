import { ClosedError, NotFoundError, OutageError } from '../errors.ts';
import { endsWithin, pause, probeDelay } from '../waiting.ts';
import { Connection, type KafkaSettings } from './connection.ts';
import { check, codes, errorFor, exchange, type Exchange } from './protocol.ts';

interface Metadata {
  brokers: { nodeId: number; host: string; port: number }[];
  topicMetadata: {
    topic: string;
    topicErrorCode: number;
    partitionMetadata: { partitionId: number; leader: number; replicas: number[]; isr: number[] }[];
  }[];
}

/** The address of each partition's leader, where it has one. */
export type Leaders = (string | undefined)[];

/** The fewest replicas, and the fewest in sync, that any partition of a topic has. */
export interface Copies {
  replicas: number;
  inSync: number;
}

export interface Description {
  /** Those that are up. */
  brokers: string[];
  topics: Map<string, Leaders>;
  copies: Map<string, Copies>;
}

const ASK_NEXT_AFTER_MS = 1500;
const REQUEST_TIMEOUT_MS = 15_000;
const METADATA_MAX_AGE_MS = 60_000;

/**
 * Connections to a cluster's brokers, and who leads what. A broker answers one request at a time on
 * a connection, so whatever may wait long (a fetch, a join) has a `Cluster` of its own.
 */
export class Cluster {
  readonly settings: KafkaSettings;
  readonly #connections = new Map<string, Connection>();
  readonly #leaders = new Map<string, { leaders: Leaders; expiresAt: number }>();
  readonly #coordinators = new Map<string, string>();
  readonly #known: Set<string>;
  #closed = false;

  constructor(settings: KafkaSettings) {
    this.settings = settings;
    this.#known = new Set(settings.brokers);
  }

  /** A topic's or group's name in Kafka. */
  named(name: string): string {
    return this.settings.prefix + name;
  }

  /** `heldMs` is how long a healthy broker may hold the request. */
  async send<Answer>(
    address: string | undefined,
    what: Exchange,
    { timeoutMs = REQUEST_TIMEOUT_MS, heldMs = 0 } = {},
  ): Promise<Answer> {
    if (!address) throw new OutageError('A Kafka partition has no leader.');
    const answer = this.#connectionTo(address).send<Answer>(what, timeoutMs);
    if (this.#known.size === 1) return answer;
    const suspicion = setInterval(() => void this.#hangUpIfDropped(address), heldMs + ASK_NEXT_AFTER_MS);
    return answer.finally(() => clearInterval(suspicion));
  }

  /** For requests that may be repeated: while one broker keeps silent, the next is asked as well. */
  async sendToAny<Answer>(what: Exchange): Promise<Answer> {
    const asked: Promise<Answer>[] = [];
    for (const address of [...this.#known]) {
      asked.push(this.#connectionTo(address).send<Answer>(what, REQUEST_TIMEOUT_MS));
      const first = Promise.any(asked);
      if (await endsWithin(ASK_NEXT_AFTER_MS, first).catch(() => false)) return first;
      this.#askLast(address);
    }
    return Promise.any(asked).catch(({ errors }: AggregateError) => {
      // A broker that refuses us says more than one that is down.
      throw errors.find((error) => !(error instanceof OutageError)) ?? errors.at(-1);
    });
  }

  /** Fresh metadata. Topics that do not exist are left out; no names at all means every topic. */
  async describe(topics: string[]): Promise<Description> {
    const answer = await this.sendToAny<Metadata>(
      exchange('Metadata', { topics, allowAutoTopicCreation: false }),
    );
    const addresses = new Map(answer.brokers.map(({ nodeId, host, port }) => [nodeId, `${host}:${port}`]));
    for (const address of addresses.values()) this.#known.add(address);

    const found = new Map<string, Leaders>();
    const copies = new Map<string, Copies>();
    for (const { topic, topicErrorCode, partitionMetadata } of answer.topicMetadata) {
      if ([codes.unknownTopic, codes.invalidTopic].includes(topicErrorCode)) continue;
      if (topicErrorCode !== 0) throw errorFor(topicErrorCode, `topic ${topic}`);
      const leaders: Leaders = [];
      for (const { partitionId, leader } of partitionMetadata) leaders[partitionId] = addresses.get(leader);
      found.set(topic, leaders);
      const fewest = (list: 'replicas' | 'isr'): number =>
        Math.min(...partitionMetadata.map((each) => each[list].length));
      copies.set(topic, { replicas: fewest('replicas'), inSync: fewest('isr') });
      this.#leaders.set(topic, { leaders, expiresAt: Date.now() + METADATA_MAX_AGE_MS });
    }
    return { brokers: [...addresses.values()], topics: found, copies };
  }

  async leaders(topic: string): Promise<Leaders> {
    const cached = this.#leaders.get(topic);
    if (cached && cached.expiresAt > Date.now()) return cached.leaders;
    const leaders = (await this.describe([topic])).topics.get(topic);
    if (!leaders) throw new NotFoundError(`There is no topic ${topic}.`);
    return leaders;
  }

  async sendToCoordinator<Answer>(groupId: string, what: Exchange, timeoutMs?: number): Promise<Answer> {
    let address = this.#coordinators.get(groupId);
    if (!address) {
      const answer = await this.sendToAny<{ errorCode: number; coordinator: { host: string; port: number } }>(
        exchange('GroupCoordinator', { groupId }),
      );
      check(answer, `group ${groupId}`);
      this.#coordinators.set(groupId, (address = `${answer.coordinator.host}:${answer.coordinator.port}`));
    }
    return this.send(address, what, { timeoutMs });
  }

  /** After a failure, leaders and coordinators may have moved. */
  forget(): void {
    this.#leaders.clear();
    this.#coordinators.clear();
  }

  /** Rides out elections and restarts, for a few seconds. */
  async retrying<Result>(work: () => Promise<Result>, patienceMs = 5000): Promise<Result> {
    const deadline = Date.now() + patienceMs;
    for (let failures = 0; ; failures++) {
      try {
        return await work();
      } catch (error) {
        this.forget();
        if (!(error instanceof OutageError) || Date.now() > deadline || this.#closed) throw error;
        await pause(Math.min(500, probeDelay(failures)));
      }
    }
  }

  close(): void {
    this.#closed = true;
    for (const connection of this.#connections.values()) connection.close('the connection was closed');
  }

  #connectionTo(address: string): Connection {
    if (this.#closed) throw new ClosedError('The connection to Kafka is closed.');
    let connection = this.#connections.get(address);
    if (!connection || connection.closed) {
      this.#connections.set(address, (connection = new Connection(address, this.settings)));
    }
    return connection;
  }

  #askLast(address: string): void {
    this.#known.delete(address);
    this.#known.add(address);
  }

  /** A broker that hangs keeps its sockets open. Kafka replaces it well before a request's time is up. */
  async #hangUpIfDropped(address: string): Promise<void> {
    this.#askLast(address);
    const now = await this.describe([...this.#leaders.keys()]).catch(() => undefined);
    if (now && !now.brokers.includes(address))
      this.#connections.get(address)!.close('it has dropped out of the cluster');
  }
}
