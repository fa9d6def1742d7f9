import { randomUUID } from 'node:crypto';
import type { Rejection, Topic } from '../schemas/topic.ts';
import { InvalidEventError } from './errors.ts';

/** An event as a caller gives it: the producer fills in the id and the tenant. */
export type Draft<Input> = Omit<Input, 'id' | 'tenant'> & { id?: string; tenant?: string };

export interface Receipt {
  id: string;
  /** Parts that were left out, such as one bad fix in a report. */
  rejected: Rejection[];
}

export interface SendOptions {
  /** A W3C trace context, which follows the event through every topic into the logs. */
  traceparent?: string;
}

/** The same over Kafka and over HTTP. */
export interface Producer {
  /** Resolves once Kafka has acknowledged the event. Events of one key arrive in the order of the calls. */
  send<Input>(
    topic: Topic<unknown, Input>,
    event: NoInfer<Draft<Input>>,
    options?: SendOptions,
  ): Promise<Receipt>;
  /** Waits for what is on its way, then lets go of the connections. */
  close(): Promise<void>;
}

/** Gives a draft the id that it keeps through every retry, and applies its topic's rules. */
export function complete<Input>(
  topic: Topic<unknown, Input>,
  draft: Draft<Input>,
  tenant?: string,
): Receipt & { event: Input } {
  const id = draft.id ?? randomUUID();
  // A spread that adds fields takes V8 several times as long.
  const event = (
    draft.id && draft.tenant ? draft : Object.assign({}, draft, { id, tenant: draft.tenant ?? tenant })
  ) as Input;
  const screened = topic.screen?.(event, Date.now()) ?? { event, rejected: [] };
  if ('refusal' in screened) throw new InvalidEventError(screened.refusal);
  return { id, event: screened.event, rejected: screened.rejected };
}
