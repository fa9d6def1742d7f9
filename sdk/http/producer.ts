import type { Rejection } from '../../schemas/topic.ts';
import { Batcher, MAX_BATCH_BYTES, type SendLimits } from '../batcher.ts';
import { InvalidEventError, PermanentError } from '../errors.ts';
import { complete, type Producer, type Receipt } from '../producer.ts';
import { requestJson } from './request.ts';

export interface HttpProducerOptions extends SendLimits {
  url: string;
  key: string;
  /** With the admin key: the tenant to send for, by name or id. */
  tenant?: string;
}

interface Outgoing {
  json: string;
  /** Parts that the server refused by its own clock. */
  leftOut?: Rejection[];
}

interface Answer {
  rejected?: Rejection[];
  partial?: { index: number; rejected: Rejection[] }[];
  detail?: string;
}

export function createHttpProducer(options: HttpProducerOptions): Producer {
  const base = options.url.replace(/\/+$/, '');
  const query = options.tenant ? `?tenant=${encodeURIComponent(options.tenant)}` : '';
  const url = `${base}/v1/events${query}`;
  const headers = { authorization: `Bearer ${options.key}`, 'content-type': 'application/json' };

  const batcher = new Batcher<Outgoing>(async (items) => {
    const body = `[${items.map(({ json }) => json).join(',')}]`;
    const answer = await requestJson<Answer>(url, { method: 'POST', headers, body }, [422]);
    if (!answer.rejected) throw new PermanentError(answer.detail);
    for (const { index, rejected } of answer.partial ?? []) items[index]!.leftOut = rejected;
    const errors: Error[] = [];
    for (const { index, reason } of answer.rejected) errors[index] = new InvalidEventError(reason);
    return errors;
  }, options);

  // Apart from `send`, whose event would otherwise stay in memory beside its text until the answer.
  async function submit(item: Outgoing, id: string, rejected: Rejection[]): Promise<Receipt> {
    const bytes = Buffer.byteLength(item.json);
    if (bytes > MAX_BATCH_BYTES) throw new InvalidEventError(`The event is over ${MAX_BATCH_BYTES} bytes.`);
    await batcher.submit([item], bytes);
    return { id, rejected: item.leftOut ? merge(rejected, item.leftOut) : rejected };
  }

  return {
    async send(topic, draft, { traceparent } = {}) {
      const { id, event, rejected } = complete(topic, draft);
      return submit({ json: JSON.stringify({ topic: topic.name, event, traceparent }) }, id, rejected);
    },
    close: () => batcher.close(),
  };
}

/** The server counts only the parts that it was sent; the caller counts all. */
function merge(here: Rejection[], there: Rejection[]): Rejection[] {
  const renumbered = there.map(({ index, reason }) => ({
    index: here.reduce((position, left) => position + Number(left.index <= position), index),
    reason,
  }));
  return [...here, ...renumbered].sort((one, other) => one.index - other.index);
}
