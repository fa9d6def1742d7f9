import type { Socket } from 'node:net';
import type { ConnectionOptions as TlsOptions } from 'node:tls';
import Broker from 'kafkajs/src/broker/index.js';
import loggers from 'kafkajs/src/loggers/index.js';
import ConnectionPool from 'kafkajs/src/network/connectionPool.js';
import createSocketFactory from 'kafkajs/src/network/socketFactory.js';
import { connectionFailure } from './connection-failure.ts';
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
const RENEW_WITH_SHARE_LEFT = 0.25;
const silent = loggers.createLogger({ level: 0, logCreator: () => () => {} });
const openSocket = createSocketFactory();

/** One socket to one broker. After any failure it is closed for good, so no half-open state lives on. */
export class Connection {
  readonly #address: string;
  readonly #ready: ReturnType<ConnectionPool['getConnection']>;
  readonly #waiting = new Set<(error: Error) => void>();
  #socket?: Socket;
  #failure?: Error;
  #answered = false;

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
      .then(() => connectionPool.getConnection())
      .then((connection) => {
        // kafkajs signs in again 10 s before a session ends: in a short one for each request, which Kafka refuses.
        connection.reauthenticationThreshold = Math.floor(
          connection.sessionLifetime.toNumber() * RENEW_WITH_SHARE_LEFT,
        );
        return connection;
      });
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
            this.#answered = true;
            resolve(answer);
          },
          (error: unknown) => this.close(error),
        );
    });
  }

  close(cause: unknown): void {
    this.#failure ??= connectionFailure(this.#address, cause, this.#socket);
    for (const fail of this.#waiting) fail(this.#failure);
    this.#waiting.clear();
    this.#socket?.destroy(this.#failure);
  }

  #watch(socket: Socket): Socket {
    this.#socket = socket.setNoDelay();
    socket.on('error', (error) => this.close(error));
    // A broker hangs up without a word on a client that speaks the wrong protocol.
    const hint = ' before any answer; if it is up, check the TLS and SASL settings';
    for (const event of ['end', 'close'])
      socket.on(event, () => this.close(`the connection was closed${this.#answered ? '' : hint}`));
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
