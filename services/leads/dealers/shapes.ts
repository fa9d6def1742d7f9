import { z } from 'zod';
import { clearable, email, givenId, text } from '../../base/http/shapes.ts';

export const dealerId = givenId(128);
export const adId = givenId(128);

export const dealerChange = z.strictObject({
  id: dealerId,
  name: clearable(text(200)),
  email: clearable(email.toLowerCase()).describe('Gets each lead.'),
});

export const adChange = z.strictObject({
  id: adId,
  dealer: dealerId.optional().describe('A new ad needs one.'),
  title: clearable(text(500)),
  make: clearable(text(100)),
  model: clearable(text(100)),
  year: z.int().min(1885).max(2200).nullish(),
  price: z.number().min(0).max(1e12).nullish(),
  url: clearable(z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' }).max(2000)),
});

export const shownDealer = z.object({ id: z.string(), name: z.string(), email: z.string() }).partial({
  name: true,
  email: true,
});

export const shownDetails = z
  .object({
    title: z.string(),
    make: z.string(),
    model: z.string(),
    year: z.int(),
    price: z.number(),
    url: z.string(),
  })
  .partial();
export type Details = z.infer<typeof shownDetails>;

export const shownAd = shownDetails.extend({ id: z.string(), dealer: z.string() });
