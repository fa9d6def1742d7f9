import type { Collection, Db } from 'mongodb';
import { z } from 'zod';
import { email, givenId, text } from '../../base/http/shapes.ts';
import type { Defined, Definition } from '../definitions.ts';

const WEEK_SECONDS = 7 * 86_400;

const common = {
  name: text(200),
  enabled: z.boolean().default(true),
  trucks: z.array(text(256)).min(1).max(10_000).optional().describe('Default: all.'),
  to: z
    .union(
      [
        z.strictObject({ ids: z.array(givenId(254)).min(1).max(1000) }),
        z.strictObject({ tag: text(128) }),
        z.strictObject({ all: z.literal(true) }),
        z.strictObject({ email }),
      ],
      'give exactly one of ids, tag, all and email',
    )
    .optional()
    .describe('Without it, the alerts go to webhooks only.'),
  channels: z
    .array(z.enum(['inbox', 'email', 'push', 'sms']))
    .min(1)
    .max(4)
    .default(['email']),
  urgent: z.boolean().default(true).describe('Does not wait for quiet hours to end.'),
  cooldownSeconds: z.int().min(0).max(WEEK_SECONDS).default(900),
  smsPerDay: z
    .int()
    .min(1)
    .max(1000)
    .default(20)
    .describe('Counts alerts, each of which goes to the whole audience.'),
};

const afterSeconds = (least: number, usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(least).max(WEEK_SECONDS).default(usual);

export const ruleFields = z
  .discriminatedUnion(
    'type',
    [
      z.strictObject({
        type: z.literal('geofence'),
        ...common,
        geofences: z.array(text(100)).min(1).max(1000).optional().describe('Their ids. Default: all.'),
        on: z
          .array(z.enum(['enter', 'leave']))
          .min(1)
          .max(2)
          .default(['enter', 'leave']),
      }),
      z.strictObject({ type: z.literal('speeding'), ...common, overKmh: z.number().min(1).max(250) }),
      z.strictObject({
        type: z.literal('long-stop'),
        ...common,
        afterSeconds: afterSeconds(180, 3600),
        outsideGeofences: z.boolean().default(false).describe('Spares stops in any geofence.'),
      }),
      z.strictObject({ type: z.literal('offline'), ...common, afterSeconds: afterSeconds(1, 600) }),
    ],
    'must be geofence, speeding, long-stop or offline',
  )
  .refine(({ to, channels }) => !(to && 'email' in to) || String(channels) === 'email', {
    path: ['channels'],
    error: 'an email address can only get email',
  });

export type RuleFields = z.infer<typeof ruleFields>;
export type Rule = Defined<RuleFields>;

/** `silentUpTo`: an offline rule has told of every truck that was last heard up to this time. */
export const rulesOf = (db: Db): Collection<Definition<RuleFields> & { silentUpTo?: number }> =>
  db.collection('alertRules');

const truckSets = new WeakMap<string[], Set<string>>();

export function coversTruck({ trucks }: RuleFields, truck: string): boolean {
  if (!trucks) return true;
  return (truckSets.get(trucks) ?? truckSets.set(trucks, new Set(trucks)).get(trucks)!).has(truck);
}
