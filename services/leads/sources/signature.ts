import { createHmac, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

export const FORMS = ['default', 'marktplaats', 'standard-webhooks'] as const;
export type Form = (typeof FORMS)[number];

export const SIGNATURE_HEADERS: Record<Form, string> = {
  default: 'x-signature',
  marktplaats: 'x-ecg-signature',
  'standard-webhooks': 'webhook-signature',
};

const TOLERANCE_MS = 5 * 60_000;

export const keyOf = (form: Form, secret: string): Buffer =>
  form === 'standard-webhooks' ? Buffer.from(secret.replace(/^whsec_/, ''), 'base64') : Buffer.from(secret);

/** Whether the request's bytes are signed with one of the keys. */
export function isSigned(
  form: Form,
  keys: Buffer[],
  headers: IncomingHttpHeaders,
  body: Buffer,
  now = Date.now(),
): boolean {
  const header = String(headers[SIGNATURE_HEADERS[form]] ?? '');
  if (form !== 'standard-webhooks') {
    const hex = /^(?:sha256=)?([\da-f]{64})$/i.exec(header)?.[1];
    return hex !== undefined && matches(keys, '', body, [Buffer.from(hex, 'hex')]);
  }

  const { 'webhook-id': id, 'webhook-timestamp': seconds } = headers;
  if (!id || !(Math.abs(now - Number(seconds) * 1000) <= TOLERANCE_MS)) return false;
  const given = header
    .split(' ')
    .flatMap((each) => (each.startsWith('v1,') ? [Buffer.from(each.slice(3), 'base64')] : []));
  return matches(keys, `${String(id)}.${String(seconds)}.`, body, given);
}

const matches = (keys: Buffer[], prefix: string, body: Buffer, given: Buffer[]): boolean =>
  keys.some((key) => {
    const right = createHmac('sha256', key).update(prefix).update(body).digest();
    return given.some((each) => each.length === right.length && timingSafeEqual(each, right));
  });
