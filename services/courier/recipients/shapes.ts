import type { CountryCode } from 'libphonenumber-js';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { AddressGuard } from '../../base/http/address-guard.ts';
import { clearable, email, givenId, text, timezone } from '../../base/http/shapes.ts';
import { phoneNumber } from '../../base/phone.ts';
import { type Channel, CHANNELS, type PushSubscription } from './recipient.ts';

export const MAX_SUBSCRIPTIONS = 20;
export const MAX_FIELDS = 100;
const MAX_TAGS = 100;

export const OPT_OUTS = [...CHANNELS, 'broadcasts'] as const;
export type Choices = Partial<Record<Channel | 'broadcasts', boolean>>;

/** What an upsert says of one person. */
export interface RecipientChange {
  id: string;
  email?: string | null;
  phone?: string | null;
  tags?: string[] | null;
  name?: string | null;
  timezone?: string | null;
  fields?: Record<string, string | null> | null;
  push?: PushSubscription[] | null;
  channels?: Choices | null;
}

export const choices = z.partialRecord(z.enum(OPT_OUTS), z.boolean());

const key = (bytes: number): z.ZodType<string> =>
  z
    .string()
    .max(100)
    .refine(
      (value) => Buffer.from(value, 'base64url').length === bytes,
      `must be ${bytes} bytes in base64url`,
    )
    .transform((value) => Buffer.from(value, 'base64url').toString('base64url'));

/** A browser's `PushSubscription` as JSON, or an app's FCM token. */
export const subscriptionShape = (guard: AddressGuard): z.ZodType<PushSubscription> =>
  z
    .object({
      endpoint: guard.url.optional(),
      keys: z.object({ p256dh: key(65), auth: key(16) }).optional(),
      fcmToken: text(4096).optional(),
    })
    .transform(({ endpoint, keys, fcmToken }, context) => {
      if (endpoint && keys && !fcmToken) return { endpoint, keys };
      if (fcmToken && !endpoint) return { fcmToken };
      context.addIssue('must be { endpoint, keys: { p256dh, auth } } or { fcmToken }');
      return z.NEVER;
    });

// Checking a zone costs more than all the rest of a recipient.
const zoneFaults = new LRUCache<string, string>({
  max: 1000,
  memoMethod: (name) => timezone.safeParse(name).error?.issues[0]?.message ?? '',
});
const zone = text(64).superRefine((name, context) => {
  const fault = name.length <= 64 && zoneFaults.memo(name);
  if (fault) context.addIssue(fault);
});

const fields = z.record(
  z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_ -]{0,63}$/u),
  z
    .union([z.string().max(2000), z.number(), z.boolean()], 'must be text, a number, true or false')
    .transform(String)
    .nullable(),
  {
    error: ({ code }) =>
      code === 'invalid_key' ? 'a name is up to 64 letters, digits, spaces, "_" and "-"' : undefined,
  },
);

export const changeShape = (guard: AddressGuard, country?: CountryCode | null): z.ZodType<RecipientChange> =>
  z.strictObject({
    id: givenId(254),
    email: clearable(email),
    phone: clearable(phoneNumber(country)),
    tags: z.array(text(100)).max(MAX_TAGS).nullish(),
    name: clearable(text(200)),
    timezone: clearable(zone),
    fields: fields.nullish().describe('Values for templates, merged by name.'),
    push: z.array(subscriptionShape(guard)).max(MAX_SUBSCRIPTIONS).nullish(),
    channels: choices.nullish().describe('false opts out; true does not undo that.'),
  });
