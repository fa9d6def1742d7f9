import { unescape } from 'node:querystring';
import { AccessDeniedError, describeError, NotFoundError, OutageError, RetryAfterError } from '../errors.ts';
import { requestJson } from '../http/request.ts';

interface Answer {
  id: number;
  schema: string;
  error_code?: number;
  is_compatible?: boolean;
}

export interface SchemaVersion {
  subject: string;
  version: number;
  id: number;
  schema: string;
}

/** `new`: it is not registered, and may be. */
export type SchemaStanding = 'registered' | 'new' | 'incompatible';

const SCHEMA_NOT_FOUND = 40403;
const MAX_SCHEMA_ID = 2 ** 31 - 1;

/** The calls that Avro over Kafka, and a look at its schemas, need from a Confluent-compatible registry. */
export class RegistryClient {
  readonly #base: string;
  readonly #headers: Record<string, string> = { 'content-type': 'application/vnd.schemaregistry.v1+json' };

  /** Credentials in the URL win over `key`, so that a Milepost key never goes to an outside registry that has its own. */
  constructor(address: string, key?: string) {
    const { origin, pathname, username, password } = new URL(address);
    this.#base = origin + pathname.replace(/\/+$/, '');
    const credentials = username || password ? unescape(`${username}:${password}`) : key && `milepost:${key}`;
    if (credentials) this.#headers.authorization = `Basic ${Buffer.from(credentials).toString('base64')}`;
  }

  async register(subject: string, schema: string): Promise<number> {
    return (await this.#post(`/subjects/${encodeURIComponent(subject)}/versions`, schema)).id;
  }

  async idOf(subject: string, schema: string): Promise<number> {
    try {
      return (await this.#post(`/subjects/${encodeURIComponent(subject)}`, schema)).id;
    } catch (error) {
      // As a RetryAfterError it would spend the attempts of a handler that emits.
      if (error instanceof RetryAfterError) throw new OutageError(error.message);
      if (!(error instanceof NotFoundError)) throw error;
      throw new NotFoundError(`This schema is not registered under ${subject}; declare the topic first.`);
    }
  }

  async standing(subject: string, schema: string): Promise<SchemaStanding> {
    const path = `/subjects/${encodeURIComponent(subject)}`;
    if ((await this.#post(path, schema, [404])).id !== undefined) return 'registered';
    const verdict = await this.#post(`/compatibility${path}/versions/latest`, schema, [404]);
    return verdict.is_compatible === false ? 'incompatible' : 'new';
  }

  /** Only the registry's own word makes an id unknown. Any other failure is an outage, never a dead letter. */
  async schemaOf(id: number): Promise<string | undefined> {
    // A registry may refuse such an id as a bad path, and garbled bytes would then stall a stage for good.
    if (id > MAX_SCHEMA_ID) return undefined;
    const answer = await requestJson<Answer>(
      `${this.#base}/schemas/ids/${id}`,
      { headers: this.#headers },
      [404],
    ).catch((error: unknown) => {
      throw new OutageError(`The schema registry is unavailable: ${describeError(error)}`);
    });
    if (answer.error_code === SCHEMA_NOT_FOUND) return undefined;
    if (!answer.schema) throw new OutageError(`${this.#base} does not answer as a schema registry.`);
    return answer.schema;
  }

  subjects(): Promise<string[]> {
    return this.#get('/subjects');
  }

  versions(subject: string): Promise<number[]> {
    return this.#get(`/subjects/${encodeURIComponent(subject)}/versions`);
  }

  async version(subject: string, which: number | 'latest'): Promise<SchemaVersion> {
    const path = `/subjects/${encodeURIComponent(subject)}/versions/${which}`;
    const { version, id, schema } = await this.#get<SchemaVersion>(path);
    return { subject, version, id, schema };
  }

  #get<Found>(path: string): Promise<Found> {
    return requestJson(this.#base + path, { headers: this.#headers });
  }

  #post(path: string, schema: string, alsoFine?: number[]): Promise<Answer> {
    const init = { method: 'POST', headers: this.#headers, body: JSON.stringify({ schema }) };
    return requestJson<Answer>(this.#base + path, init, alsoFine).catch((error: unknown) => {
      const registry = `The schema registry at ${this.#base}`;
      if (error instanceof AccessDeniedError)
        throw new AccessDeniedError(`${registry} refused the credentials: ${error.message}`);
      throw error instanceof OutageError
        ? new OutageError(`${registry} is unavailable: ${error.message}`)
        : error;
    });
  }
}
