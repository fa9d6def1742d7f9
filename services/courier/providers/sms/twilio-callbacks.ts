import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { portOf } from '../../../base/http/address-guard.ts';
import { HttpError } from '../../../base/http/problem.ts';
import { route, type Route } from '../../../base/http/route.ts';
import { sameSecret } from '../../../base/secrets.ts';
import { recipientId } from '../../recipients/recipient.ts';
import { brief, parseJson } from '../answers.ts';
import type { Letter } from '../provider.ts';

/** `recipient` is the tenant's own id for the person. */
export type Report = (
  letter: { tenant: string; message: string; recipient: string },
  outcome: { delivered: boolean; answer: string },
) => Promise<void>;

const PATH = '/v1/sms-reports/twilio';
const FINAL_STATES = new Set(['delivered', 'undelivered', 'failed', 'canceled']);
const reference = z.tuple([z.string(), z.string(), z.string()]);

/** The URL names the letter, in characters that no proxy encodes anew, and Twilio's signature covers it. */
export function callbackUrl(publicUrl: string, { tenant, message, recipient }: Letter): string {
  const names = JSON.stringify([tenant, message, recipientId(recipient)]);
  return `${publicUrl}${PATH}/${Buffer.from(names).toString('base64url')}`;
}

/** Twilio signs the URL, with or without its port, and then each field's name and value in order of name. */
export function isSigned(signature: string, token: string, url: URL, form: URLSearchParams): boolean {
  form.sort();
  const fields = [...form].flat().join('');
  return [`:${portOf(url)}`, ''].some((port) => {
    const signed = `${url.protocol}//${url.hostname}${port}${url.pathname}${url.search}${fields}`;
    return sameSecret(signature, createHmac('sha1', token).update(signed).digest('base64'));
  });
}

export const twilioCallbackRoute = (publicUrl: string, token: string | undefined, report: Report): Route =>
  route({
    method: 'POST',
    path: `${PATH}/{letter}`,
    summary: "Take Twilio's signed report on an SMS",
    access: 'public',
    params: z.object({ letter: z.string().regex(/^[\w-]+$/) }),
    unchecked: 'bytes',
    content: {
      'application/x-www-form-urlencoded': z.looseObject({
        MessageSid: z.string(),
        MessageStatus: z.string(),
        ErrorCode: z.string().optional(),
      }),
    },
    maxBodyBytes: 20_000,
    async handle({ params, body, incoming }) {
      const form = new URLSearchParams((body as Buffer | undefined)?.toString());
      const url = new URL(`${publicUrl}${PATH}/${params.letter}`);
      if (!token || !isSigned(String(incoming.headers['x-twilio-signature']), token, url, form))
        throw new HttpError(403, 'X-Twilio-Signature does not match this URL and body.');

      const names = reference.safeParse(parseJson(Buffer.from(params.letter, 'base64url').toString()));
      if (!names.success) throw new HttpError(404, 'There is no such SMS.');
      const [tenant, message, recipient] = names.data;
      const state = form.get('MessageStatus') ?? '';
      if (!FINAL_STATES.has(state)) return;
      const answer = brief(`${state} ${form.get('ErrorCode') ?? ''} ${form.get('MessageSid') ?? ''}`);
      await report({ tenant, message, recipient }, { delivered: state === 'delivered', answer });
    },
  });
