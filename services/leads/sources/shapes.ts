import { z } from 'zod';
import { isoTime, text } from '../../base/http/shapes.ts';
import { pathsShape } from '../paths.ts';
import { FIELDS } from './mapping.ts';
import { FORMS } from './signature.ts';

export const mapping = z
  .partialRecord(z.enum(FIELDS), pathsShape)
  .describe("Where each field is in the source's body.");

export const secret = text(500).optional().describe('Without it, one is made and shown once.');

export const shown = z.object({
  id: z.string(),
  url: z.string().describe('Where the source posts its leads.'),
  name: z.string(),
  form: z.enum(FORMS),
  mapping,
  createdAt: isoTime,
});

export const shownWithSecret = shown.extend({
  secret: z.string().optional().describe('Only if it was made here.'),
});
