import type { Client, Envelope } from '../../sdk/index.ts';
import type { Erased } from '../base/erased.ts';
import { type Subject, type Trace, WHOLE_TENANT } from '../base/erasure.ts';

type Candidate = Pick<Envelope, 'topic'> & { key: string | null; receivedAt: number; envelope: Envelope };

/** Whom an event is about. It is decoded only if its key does not say. */
export interface Bearing {
  tenant: string;
  subjects: Subject[];
  event?: unknown;
}

/** Other Kafka clients may give a record any key, or none. */
export const tenantOfKey = (key: string | null): string | undefined =>
  key?.startsWith('t_') && key.includes('/') ? key.slice(0, key.indexOf('/')) : undefined;

/** Tells the erased events from the others, alike for stages, sweeps and `tail`. */
export class Sieve {
  readonly #erased: Erased;
  readonly #topics: Map<string, { trace: Trace; decode: (envelope: Envelope) => Promise<unknown> }>;

  constructor(client: Client, erased: Erased, traces: Trace[]) {
    this.#erased = erased;
    this.#topics = new Map(
      traces.map((trace) => [trace.topic.name, { trace, decode: client.decoder(trace.topic) }]),
    );
  }

  /** Nothing where no erasure can bear on it. */
  bearingOf(record: Candidate): Bearing | undefined | Promise<Bearing | undefined> {
    const topic = this.#topics.get(record.topic);
    if (!topic || record.receivedAt > this.#erased.horizon) return undefined;
    const { key } = record;
    const tenant = tenantOfKey(key);
    if (tenant && !this.#erased.has(tenant)) return undefined;
    if (tenant && topic.trace.ofKey)
      return { tenant, subjects: [WHOLE_TENANT, topic.trace.ofKey(key!.slice(tenant.length + 1))] };
    return topic.decode(record.envelope).then((event) => this.#read(record.topic, key, event));
  }

  /** Whether it is erased. If so, what others need of it has been saved. */
  passesOver(
    group: string,
    record: Candidate,
    { tenant, subjects, event }: Bearing,
  ): boolean | Promise<true> {
    let erased: Map<Subject, string> | undefined;
    for (const subject of subjects) {
      const id = this.#erased.by(tenant, subject, record.receivedAt);
      if (id) (erased ??= new Map()).set(subject, id);
    }
    if (!erased) return false;
    const { trace } = this.#topics.get(record.topic)!;
    if (!event || erased.has(WHOLE_TENANT)) return true;
    return trace.passedOver?.(event, erased, group).then(() => true as const) ?? true;
  }

  /** For an event that waits somewhere, or is a dead letter. */
  async takesOut(group: string, envelope: Envelope): Promise<boolean> {
    const { topic, key, timestamp: receivedAt } = envelope;
    const record = { topic, key: key?.toString() ?? null, receivedAt, envelope };
    const bearing = await this.bearingOf(record);
    return bearing !== undefined && this.passesOver(group, record, bearing);
  }

  hides(topic: string, read: { key: string | null; receivedAt: number; event?: unknown }): boolean {
    if (!this.#topics.has(topic) || read.receivedAt > this.#erased.horizon) return false;
    const { tenant = '', subjects = [] } = this.#read(topic, read.key, read.event) ?? {};
    return subjects.some((subject) => this.#erased.hides(tenant, subject, read.receivedAt));
  }

  #read(topic: string, key: string | null, event: unknown): Bearing | undefined {
    const tenant = (event as { tenant?: string } | undefined)?.tenant ?? tenantOfKey(key);
    if (!tenant || !this.#erased.has(tenant)) return undefined;
    const { trace } = this.#topics.get(topic)!;
    const subjects = event
      ? trace.subjects(event)
      : [trace.ofKey?.(key!.slice(tenant.length + 1)) ?? []].flat();
    return { tenant, subjects: [WHOLE_TENANT, ...subjects], event };
  }
}
