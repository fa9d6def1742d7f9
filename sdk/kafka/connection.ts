import type { Socket } from 'node:net';
import type { ConnectionOptions as TlsOptions } from 'node:tls';
import Broker from 'kafkajs/src/broker/index.js';
import loggers from 'kafkajs/src/loggers/index.js';
import ConnectionPool from 'kafkajs/src/network/connectionPool.js';
import createSocketFactory from 'kafkajs/src/network/socketFactory.js';
import { AccessDeniedError, describeError, OutageError } from '../errors.ts';
import type { Exchange } from './protocol.ts';

export interface KafkaSettings {
  brokers: string[];
  sasl?: { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string };
  tls?: boolean | TlsOptions;
  clientId: string;
  /** Goes before every topic's and group's name. */
  prefix: string;
}

const CONNECT_TIMEOUT_MS = 5000;
const silent = loggers.createLogger({ level: 0, logCreator: () => () => {} });
const openSocket = createSocketFactory();

/** One socket to one broker. After any failure it is closed for good, so no half-open state lives on. */
export class Connection {
  readonly #address: string;
  readonly #ready: ReturnType<ConnectionPool['getConnection']>;
  readonly #waiting = new Set<(error: Error) => void>();
  #socket?: Socket;
  #failure?: Error;

  constructor(address: string, { sasl, tls, clientId }: KafkaSettings) {
    this.#address = address;
    const colon = address.lastIndexOf(':');
    const connectionPool = new ConnectionPool({
      host: address.slice(0, colon).replace(/^\[|\]$/g, ''),
      port: Number(address.slice(colon + 1)),
      ssl: tls === true ? {} : tls,
      sasl,
      clientId,
      logger: silent,
      connectionTimeout: CONNECT_TIMEOUT_MS,
      // kafkajs would wake ten times a second for each socket to look for timeouts.
      enforceRequestTimeout: false,
      socketFactory: (options: object) => this.#watch(openSocket(options)),
    });
    stopIdleSpin(connectionPool);
    this.#ready = new Broker({ connectionPool, logger: silent })
      .connect()
      .then(() => connectionPool.getConnection());
  }

  get closed(): boolean {
    return this.#failure !== undefined;
  }

  send<Answer>(exchange: Exchange, timeoutMs: number): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.close(`no answer within ${timeoutMs} ms`), timeoutMs);
      const fail = (error: Error): void => {
        clearTimeout(timer);
        reject(error);
      };
      this.#waiting.add(fail);
      this.#ready
        .then((connection) => connection.send<Answer>(exchange))
        .then(
          (answer) => {
            clearTimeout(timer);
            this.#waiting.delete(fail);
            resolve(answer);
          },
          (error: unknown) => this.close(error),
        );
    });
  }

  close(cause: unknown): void {
    const denied = cause instanceof Error && cause.name === 'KafkaJSSASLAuthenticationError';
    // kafkajs also calls it an authentication error when the broker goes away during the handshake.
    this.#failure ??=
      denied && !/connection/i.test(cause.message)
        ? new AccessDeniedError(`Kafka at ${this.#address} refused the username or password.`)
        : new OutageError(`Kafka at ${this.#address} is unavailable: ${describeError(cause)}`);
    for (const fail of this.#waiting) fail(this.#failure);
    this.#waiting.clear();
    this.#socket?.destroy(this.#failure);
  }

  #watch(socket: Socket): Socket {
    this.#socket = socket.setNoDelay();
    socket.on('error', (error) => this.close(error));
    socket.on('close', () => this.close('the connection was closed'));
    if (this.#failure) socket.destroy(this.#failure);
    return socket;
  }
}

/** kafkajs re-arms a 1 ms timer without end, even with nothing pending. */
function stopIdleSpin({ pool }: ConnectionPool): void {
  for (const { requestQueue } of pool) {
    const schedule = requestQueue.scheduleCheckPendingRequests.bind(requestQueue);
    requestQueue.scheduleCheckPendingRequests = () => requestQueue.pending.length > 0 && schedule();
  }
}
