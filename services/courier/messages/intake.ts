import { z } from 'zod';
import {
  endsWithin,
  InvalidEventError,
  type Message,
  type MessageInput,
  topics,
} from '../../../sdk/index.ts';
import { type Request, route, type Route } from '../../base/http/route.ts';
import { email, text } from '../../base/http/shapes.ts';
import { derivedId, newId } from '../../base/ids.ts';
import type { Entrance, Platform } from '../../base/job.ts';
import { recipientId, recipientsOf } from '../recipients/recipient.ts';
import { audienceFilter, measureAudience } from './audience.ts';
import { checkMessage, messageRequest } from './rules.ts';
import { messageKeeper } from './store.ts';
import { compile } from './templates.ts';

// While MongoDB is away, a message is accepted without its help, and waits in Kafka.
const MONGODB_PATIENCE_MS = 1000;

const ifInTime = async <Result>(work: Promise<Result>): Promise<Result | undefined> =>
  (await endsWithin(MONGODB_PATIENCE_MS, work).catch(() => false)) ? work : undefined;

export function messageIntake({ db, producer }: Platform): {
  routes: Route[];
  entrance: Entrance<MessageInput>;
} {
  const keep = messageKeeper(db);

  async function admit(given: object): Promise<Message> {
    const message = checkMessage({ ...given, round: 0 });
    if (message.expiresAt !== null && message.expiresAt <= Date.now())
      throw new InvalidEventError('expiresAt: it is in the past');
    // A message for later may be for people who are still to be added.
    if (message.to.email || (message.sendAt ?? 0) > Date.now()) return message;
    if (
      (await ifInTime(recipientsOf(db).findOne(audienceFilter(message), { projection: { _id: 1 } }))) === null
    ) {
      throw new InvalidEventError('to: no recipient matches, so the message would reach nobody');
    }
    return message;
  }

  async function accept(
    { tenant, idempotencyKey, traceparent }: Request<unknown, unknown, unknown>,
    fields: object,
  ): Promise<{ id: string }> {
    const id = idempotencyKey ? derivedId('msg', tenant, idempotencyKey) : newId('msg');
    const message = await admit({ ...fields, id, tenant });
    await producer.send(topics.messages, message, { traceparent });
    // So that its status can be read at once. The fan-out stores it too.
    await ifInTime(keep(message, Date.now()));
    return { id };
  }

  const accepting = {
    method: 'POST',
    access: 'manage',
    status: 202,
    answer: z.object({ id: z.string() }),
    idempotent: 'derived',
  } as const;
  const routes = [
    route({
      ...accepting,
      path: '/v1/messages',
      summary: 'Send a message',
      access: 'send',
      body: messageRequest,
      handle: (request) => accept(request, request.body),
    }),
    route({
      ...accepting,
      path: '/v1/messages/test',
      summary: 'Send a message now to one recipient or address, in place of its audience',
      body: z.strictObject({
        message: messageRequest,
        to: z.union([z.strictObject({ id: text(254) }), z.strictObject({ email })]),
      }),
      handle(request) {
        const { message, to } = request.body;
        const audience = 'id' in to ? { to: { ids: [to.id] } } : { to, channels: ['email'] };
        const now = { sendAt: null, expiresAt: null, urgent: true, broadcast: false, only: {} };
        return accept(request, { ...message, ...now, ...audience, subject: `[Test] ${message.subject}` });
      },
    }),
    route({
      method: 'POST',
      path: '/v1/messages/preview',
      summary: "Show a message as its first recipient would get it, with the audience's size",
      access: 'manage',
      body: messageRequest,
      answer: z.looseObject({
        size: z.int(),
        channels: z.record(z.string(), z.int()),
        sample: z.looseObject({ subject: z.string(), text: z.string() }),
      }),
      async handle({ tenant, body }) {
        const message = checkMessage({ ...body, id: 'preview', tenant });
        const first = message.to.email ? null : await recipientsOf(db).findOne(audienceFilter(message));
        const sample = {
          recipient: first ? recipientId(first) : undefined,
          ...compile(message)(first ?? { _id: '/' }),
        };
        return { ...(await measureAudience(db, message)), sample };
      },
    }),
  ];
  return { routes, entrance: { topic: topics.messages, admit } };
}
