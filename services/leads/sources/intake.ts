import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { InvalidEventError, type ReceivedLeadInput, topics } from '../../../sdk/index.ts';
import { found, HttpError } from '../../base/http/problem.ts';
import { route, type Route } from '../../base/http/route.ts';
import { idParams } from '../../base/http/shapes.ts';
import { derivedId } from '../../base/ids.ts';
import type { Entrance, Platform } from '../../base/job.ts';
import { checkFields, leadId, MAX_LEAD_BYTES, timeOfReceipt } from '../lead.ts';
import { FIELDS, mapLead } from './mapping.ts';
import { isSigned, SIGNATURE_HEADERS } from './signature.ts';
import type { Source, Sources } from './store.ts';

const defaultBody = z
  .looseObject(Object.fromEntries(FIELDS.map((field) => [field, z.union([z.string(), z.number()])])))
  .partial()
  .required({ id: true, dealer: true })
  .describe(
    "By the default mapping. X-Signature holds the hex HMAC-SHA256 of these bytes, under the source's secret.",
  );

export function intakeRoute({ producer }: Platform, sources: Sources): Route {
  return route({
    method: 'POST',
    path: '/v1/lead-sources/{id}/leads',
    summary: "Take a lead, signed with its source's secret",
    access: 'public',
    params: idParams,
    unchecked: 'bytes',
    content: { 'application/json': defaultBody },
    maxBodyBytes: MAX_LEAD_BYTES,
    status: 202,
    answer: z.object({
      id: z.string().optional(),
      unmapped: z.string().optional().describe('Why it has no id, and becomes a dead letter.'),
    }),
    async handle({ params: { id }, body, incoming: { headers }, traceparent }) {
      const known = await sources.find(id);
      const source = found(known?.removedAt ? undefined : known, 'such lead source');
      const { form } = source;
      const bytes = (body as Buffer | undefined) ?? Buffer.alloc(0);
      const keys = source.keys.filter(({ until }) => Date.now() < until).map(({ key }) => key);
      if (!isSigned(form, keys, headers, bytes)) {
        const age = form === 'standard-webhooks' ? ', or its timestamp is over five minutes off' : '';
        throw new HttpError(401, `The signature in ${SIGNATURE_HEADERS[form]} is missing or wrong${age}.`);
      }

      // Only Standard Webhooks signs an id beside the body.
      const deliveryId = form === 'standard-webhooks' ? String(headers['webhook-id']) : null;
      // Latin-1 keeps every byte, where UTF-8 would replace those that do not fit.
      const raw = bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
      const { event, unmapped } = receive(id, source, raw, deliveryId);
      await producer.send(topics.leadsReceived, event, { traceparent });
      return unmapped ? { unmapped } : { id: event.id };
    },
  });
}

/** The fields are fixed here, so that a later change of the mapping never makes a second lead of a replay. */
function receive(
  source: string,
  { tenant, mapping }: Source,
  raw: string,
  deliveryId: string | null,
): { event: ReceivedLeadInput; unmapped?: string } {
  try {
    const fields = mapLead(raw, mapping, deliveryId);
    return { event: { id: leadId(tenant, source, fields.externalId), tenant, source, raw, ...fields } };
  } catch (error) {
    if (!(error instanceof InvalidEventError)) throw error;
    const id = derivedId('body', source, raw, deliveryId ?? '');
    return { event: { id, tenant, source, raw, externalId: deliveryId }, unmapped: error.message };
  }
}

/** A key vouches for its tenant, but never for a source: that takes the source's signature. */
export const leadEntrance: Entrance<ReceivedLeadInput> = {
  topic: topics.leadsReceived,
  admit(event) {
    if (event.source != null) throw new InvalidEventError("source: post a source's leads to its own URL");
    if (Buffer.byteLength(JSON.stringify(event)) > MAX_LEAD_BYTES)
      throw new InvalidEventError(`the lead is over ${MAX_LEAD_BYTES} bytes`);
    timeOfReceipt(event.receivedAt, Date.now());
    return { ...event, ...checkFields({ ...event, externalId: event.externalId ?? event.id }) };
  },
};
