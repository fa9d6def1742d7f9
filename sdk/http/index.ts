// The part of the SDK that needs no Kafka client.
export { topics } from '../../schemas/catalogue.ts';
export type * from '../../schemas/generated.ts';
export { defineTopic, type Rejection, type Topic, type TopicLayout } from '../../schemas/topic.ts';
export type { SendLimits } from '../batcher.ts';
export * from '../errors.ts';
export type { Draft, Producer, Receipt, SendOptions } from '../producer.ts';
export { Condition, endsWithin, pause, probeDelay, rest } from '../waiting.ts';
export { createHttpProducer, type HttpProducerOptions } from './producer.ts';
export { request, requestJson, retryAfterMs } from './request.ts';
