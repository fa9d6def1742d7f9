// The parts of kafkajs and avsc that they ship without types.
// package.json pins the versions that these describe.

declare module 'kafkajs/src/network/connectionPool.js' {
  export default class ConnectionPool {
    constructor(options: object);
    pool: { requestQueue: { pending: unknown[]; scheduleCheckPendingRequests(): void } }[];
    getConnection(): Promise<{
      send<Answer>(exchange: object): Promise<Answer>;
      sessionLifetime: { toNumber(): number };
      reauthenticationThreshold: number;
    }>;
  }
}

declare module 'kafkajs/src/broker/index.js' {
  export default class Broker {
    constructor(options: object);
    connect(): Promise<void>;
  }
}

declare module 'kafkajs/src/loggers/index.js' {
  const loggers: { createLogger(options: { level: number; logCreator: () => () => void }): object };
  export default loggers;
}

declare module 'kafkajs/src/network/socketFactory.js' {
  export default function createSocketFactory(): (options: object) => import('node:net').Socket;
}

declare module 'kafkajs/src/protocol/requests/index.js' {
  type Protocol = (body: object) => { request: object; response: object };
  const api: { requests: Record<string, { protocol(options: { version: number }): Protocol }> };
  export default api;
}

declare module 'kafkajs/src/protocol/error.js' {
  const errors: { errorCodes: { type: string; code: number; retriable: boolean; message: string }[] };
  export default errors;
}

declare module 'kafkajs/src/protocol/encoder.js' {
  export default class Encoder {
    writeInt8(value: number): this;
    writeInt16(value: number): this;
    writeInt32(value: number): this;
    writeString(value: string | null): this;
    writeBytes(value: Buffer): this;
  }
}

declare module 'kafkajs/src/protocol/decoder.js' {
  export default class Decoder {
    constructor(buffer: Buffer);
    readInt8(): number;
    readInt16(): number;
    readInt32(): number;
    readInt64(): bigint;
    readString(): string;
    readBytes(): Buffer | null;
    readUVarIntString(): string;
    readUVarIntArray<Item>(read: () => Item): Item[];
    readArray<Item>(read: () => Item): Item[];
  }
}

declare module 'kafkajs/src/consumer/assignerProtocol.js' {
  const protocol: Pick<typeof import('kafkajs').AssignerProtocol, 'MemberMetadata' | 'MemberAssignment'>;
  export default protocol;
}

declare module 'avsc/lib/utils.js' {
  export class Tap {
    constructor(buffer: Buffer, position: number);
    buf: Buffer;
    pos: number;
    readLong(): number;
    readDouble(): number;
  }
  const utils: { Tap: typeof Tap };
  export default utils;
}
