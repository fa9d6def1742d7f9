import type { Rejection } from '../../schemas/topic.ts';
import { Batcher, MAX_BATCH_BYTES, type SendLimits } from '../batcher.ts';
import { InvalidEventError } from '../errors.ts';
import { complete, type Producer } from '../producer.ts';
import { requestJson } from './request.ts';

export interface HttpProducerOptions extends SendLimits {
  url: string;
  key: string;
  /** With the admin key: the tenant to send for, by name or id. */
  tenant?: string;
}

export function createHttpProducer(options: HttpProducerOptions): Producer {
  const base = options.url.replace(/\/+$/, '');
  const query = options.tenant ? `?tenant=${encodeURIComponent(options.tenant)}` : '';
  const url = `${base}/v1/events${query}`;
  const headers = { authorization: `Bearer ${options.key}`, 'content-type': 'application/json' };

  const batcher = new Batcher<string>(async (items) => {
    const body = `[${items.join(',')}]`;
    const { rejected } = await requestJson<{ rejected: Rejection[] }>(
      url,
      { method: 'POST', headers, body },
      [422],
    );
    const errors: Error[] = [];
    for (const { index, reason } of rejected) errors[index] = new InvalidEventError(reason);
    return errors;
  }, options);

  return {
    async send(topic, draft, { traceparent } = {}) {
      const { id, event, rejected } = complete(topic, draft);
      const json = JSON.stringify({ topic: topic.name, event, traceparent });
      const bytes = Buffer.byteLength(json);
      if (bytes > MAX_BATCH_BYTES) throw new InvalidEventError(`The event is over ${MAX_BATCH_BYTES} bytes.`);
      await batcher.submit([json], bytes);
      return { id, rejected };
    },
    close: () => batcher.close(),
  };
}
