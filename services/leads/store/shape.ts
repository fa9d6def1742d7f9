import { z } from 'zod';
import { isoTime } from '../../base/http/shapes.ts';
import { STATUSES } from './documents.ts';

const words = z.string().nullable();

export const leadShape = z.object({
  id: z.string(),
  externalId: z.string().describe("The sender's own id."),
  source: words.describe('Null for a lead that came by the SDK.'),
  dealer: z.string(),
  ad: words,
  name: words,
  email: words,
  phone: words,
  text: words,
  receivedAt: isoTime,
  enrichment: z.enum(['none', 'found', 'missing', 'pending']),
  adDetails: z
    .object({
      title: words,
      make: words,
      model: words,
      year: z.int().nullable(),
      price: z.number().nullable(),
      url: words,
    })
    .nullable(),
  raw: words.describe('The body in which it came.'),
  status: z.enum(STATUSES),
});

export type ShownLead = z.infer<typeof leadShape>;
