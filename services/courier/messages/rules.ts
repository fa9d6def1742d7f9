import { z } from 'zod';
import { InvalidEventError, type Message } from '../../../sdk/index.ts';
import { email, instant, invalid, text } from '../../base/http/shapes.ts';
import { CHANNELS } from '../recipients/recipient.ts';
import { compile } from './templates.ts';

const channel = z.enum(CHANNELS, `must be one of ${CHANNELS.join(', ')}`);
const orNull = <Shape extends z.ZodType>(shape: Shape): z.ZodDefault<z.ZodNullable<Shape>> =>
  shape.nullable().default(null);

const audience = z
  .strictObject({
    ids: orNull(z.array(z.string().min(1).max(254)).min(1).max(50_000)),
    tag: orNull(text(128)),
    all: z.boolean().default(false),
    email: orNull(email),
  })
  .refine(
    ({ ids, tag, all, email }) => [ids, tag, all, email].filter(Boolean).length === 1,
    'give exactly one of ids, tag, all and email',
  );

const fields = {
  to: audience,
  subject: text(500),
  text: text(100_000),
  html: orNull(text(300_000)),
  channels: z
    .array(channel)
    .min(1)
    .transform((channels) => [...new Set(channels)]),
  only: z
    .partialRecord(channel, text(128))
    .default({})
    .describe('By channel, the tag that a recipient needs for it.'),
  urgent: z.boolean().default(false).describe('Does not wait for quiet hours to end.'),
  broadcast: orNull(z.boolean()).describe(
    'Whether people can unsubscribe from it. Default: when it goes to a tag or to all.',
  ),
  literal: z.boolean().default(false).describe('The texts are not templates.'),
  replyTo: orNull(email),
};

/** A message as the HTTP API takes it. */
export const messageRequest = z.strictObject({
  ...fields,
  sendAt: orNull(instant),
  expiresAt: orNull(instant),
});

const moment = orNull(z.int().min(0).max(8.64e15));
const messageEvent = z.object({
  ...fields,
  id: text(200),
  tenant: z.string(),
  sendAt: moment,
  expiresAt: moment,
  about: orNull(z.string().max(400)),
  erasedWith: orNull(
    z
      .string()
      .max(600)
      .regex(/^(truck|lead)\/./s, 'must be truck/ID or lead/ID'),
  ),
  round: z.int().min(0).default(0),
  unlisted: z.boolean().default(false),
});

/** The same rules wherever a message comes in: by HTTP, from the SDK, or straight from the topic. */
export function checkMessage(given: unknown): Message {
  const { data: message, error } = messageEvent.safeParse(given);
  if (error) throw new InvalidEventError(invalid(422, error).message);
  const { to, channels, only, sendAt, expiresAt } = message;

  const unused = CHANNELS.find((each) => only[each] && !channels.includes(each));
  if (unused) throw new InvalidEventError(`only: ${unused} is not among the channels`);
  if (to.email && String(channels) !== 'email')
    throw new InvalidEventError('channels: an email address can only get email');
  if (expiresAt !== null && expiresAt <= (sendAt ?? 0))
    throw new InvalidEventError('expiresAt: it is not after sendAt');
  compile(message)({ _id: '/sample', name: 'Sample', email: 'sample@example.com', tags: ['sample'] });
  return message;
}
