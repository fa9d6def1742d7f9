import { z } from 'zod';
import { extraHeaders } from '../base/http/outbound.ts';
import { isoTime, text } from '../base/http/shapes.ts';

/** All but the URL, whose check depends on the instance's settings. */
export const partnerFields = z.strictObject({
  name: text(200),
  dealers: z.array(text(400)).min(1, 'name a dealer, or give null for all').max(20_000).nullish(),
  events: z
    .array(z.string().regex(/^(lead|fleet\.[a-z-]{1,30})$/, 'must be lead, or such as fleet.geofence'))
    .min(1)
    .max(20)
    .optional(),
  headers: extraHeaders.nullish(),
  concurrency: z.int().min(1).max(256).optional(),
});

export const partnerShape = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string(),
  dealers: z.array(z.string()).nullable(),
  events: z.array(z.string()),
  headers: z.array(z.string()).describe('Only their names.'),
  concurrency: z.int(),
  state: z.enum(['active', 'paused', 'down']),
  since: isoTime.optional(),
  createdAt: isoTime,
});
