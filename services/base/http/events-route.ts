import { z } from 'zod';
import { InvalidEventError, type KafkaProducer, PermanentError, type Rejection } from '../../../sdk/index.ts';
import type { Entrance } from '../job.ts';
import { acceptance, reject } from './acceptance.ts';
import { HttpError } from './problem.ts';
import { route, type Route } from './route.ts';
import { rejections } from './shapes.ts';

const MAX_ID_LENGTH = 200;

const item = z.object({
  topic: z.string(),
  event: z.looseObject({ id: z.string().min(1).max(MAX_ID_LENGTH) }),
  traceparent: z.string().max(55).optional(),
});

/** Neighbours that can go to Kafka in one call. */
interface Run {
  entrance: Entrance;
  traceparent?: string;
  indexes: number[];
  events: object[];
}

/** The route behind the SDK's HTTP producer. Events have the form of their Avro schema. */
export function eventsRoute(entrances: Entrance[], producer: KafkaProducer): Route {
  const byTopic = new Map(entrances.map((entrance) => [entrance.topic.name, entrance]));

  return route({
    method: 'POST',
    path: '/v1/events',
    summary: `Send events to ${[...byTopic.keys()].join(', ')}, each under its own id`,
    access: 'send',
    forTrucks: true,
    body: z.array(item),
    unchecked: 'json',
    status: 202,
    answer: z.object({
      accepted: z.int(),
      rejected: rejections,
      partial: z.array(z.object({ index: z.int(), rejected: rejections })),
    }),
    async handle({ body, caller, tenant, traceparent: ofRequest }) {
      if (!Array.isArray(body)) throw new HttpError(422, 'The body must be a list of { topic, event }.');
      const rejected: Rejection[] = [];
      const runs: Run[] = [];

      for (const [index, given] of body.entries()) {
        try {
          const { data } = item.safeParse(given);
          if (!data)
            throw new InvalidEventError(
              `an item needs a topic, and an event with an id of up to ${MAX_ID_LENGTH} characters`,
            );
          const entrance = byTopic.get(data.topic);
          if (!entrance || (caller.truck && !entrance.forTrucks))
            throw new InvalidEventError(`this key cannot send to ${data.topic} over HTTP`);
          if ((data.event.tenant ?? tenant) !== tenant)
            throw new InvalidEventError('the event names another tenant than the key');

          const event = (await entrance.admit(Object.assign(data.event, { tenant }), caller)) as object;
          const traceparent = data.traceparent ?? ofRequest;
          if (runs.at(-1)?.entrance !== entrance || runs.at(-1)?.traceparent !== traceparent) {
            runs.push({ entrance, traceparent, indexes: [], events: [] });
          }
          runs.at(-1)!.indexes.push(index);
          runs.at(-1)!.events.push(event);
        } catch (error) {
          if (!(error instanceof PermanentError)) throw error;
          reject(rejected, index, error.message);
        }
      }

      const partial: { index: number; rejected: Rejection[] }[] = [];
      await Promise.all(
        runs.map(async ({ entrance, events, indexes, traceparent }) => {
          for (const [position, outcome] of (
            await producer.sendAll(entrance.topic, events, { traceparent })
          ).entries()) {
            const index = indexes[position]!;
            if (outcome instanceof Error) rejected.push({ index, reason: outcome.message });
            else if (outcome.rejected.length > 0) partial.push({ index, rejected: outcome.rejected });
          }
        }),
      );
      return acceptance(body.length, rejected, { partial });
    },
  });
}
