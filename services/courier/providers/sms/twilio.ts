import type { Outbound } from '../../../base/http/outbound.ts';
import type { Platform } from '../../../base/job.ts';
import { parseJson, StatusJudge, unreachable } from '../answers.ts';
import { secondsToLive } from '../lifetime.ts';
import type { Letter, Provider, Verdict } from '../provider.ts';
import { callbackUrl } from './twilio-callbacks.ts';

export interface TwilioAccount {
  sid: string;
  token: string;
  /** A number, a sender's name, or a messaging service's SID. */
  from: string;
  apiUrl: string;
}

const LONGEST_VALIDITY_S = 36_000;
const UNUSABLE_CALLBACK = 21609;
// Not a phone number, and not a mobile one.
const DEAD_NUMBER = new Set([21211, 21614]);
// Our sender is missing, malformed, unable to send SMS, not this account's, or has a full queue.
const OUR_SENDER = new Set([21212, 21601, 21603, 21607, 21611, 21660, 21661, 21701, 21705]);
// The same, or it is a short code and this one number is in another country.
const OUR_SENDER_HERE = new Set([21606, 21659]);

export function twilioProvider(
  { sid, token, from, apiUrl }: TwilioAccount,
  outbound: Outbound,
  { publicUrl, log }: Pick<Platform, 'publicUrl' | 'log'>,
): Provider {
  const url = new URL(`${apiUrl.replace(/\/$/, '')}/2010-04-01/Accounts/${sid}/Messages.json`);
  const headers = {
    authorization: `Basic ${btoa(`${sid}:${token}`)}`,
    'content-type': 'application/x-www-form-urlencoded',
  };
  const statuses = new StatusJudge();
  const isShortCode = /^\d{3,8}$/.test(from);
  let reachable = true;

  async function post(letter: Letter): Promise<Verdict> {
    const form = new URLSearchParams({
      To: letter.recipient.phone!,
      [/^MG[\da-f]{32}$/i.test(from) ? 'MessagingServiceSid' : 'From']: from,
      Body: letter.text,
      ValidityPeriod: String(secondsToLive(letter, LONGEST_VALIDITY_S)),
    });
    if (reachable) form.set('StatusCallback', callbackUrl(publicUrl, letter));
    const answer = await outbound.request({ method: 'POST', url, headers, body: form.toString() });
    const said = parseJson<{ sid?: string; code?: number; message?: string }>(answer.text);
    const code = said?.code ?? 0;

    if (code === UNUSABLE_CALLBACK && form.has('StatusCallback')) {
      if (reachable) log.warn('Twilio cannot reach MILEPOST_PUBLIC_URL, so SMS go without delivery reports.');
      reachable = false;
      return post(letter);
    }
    // Twilio's words may name the account, which is not for tenants to see.
    const words = code ? `${code} ${said?.message}`.replaceAll(sid, '…') : (said?.sid ?? '');
    const verdict = statuses.judge(answer, words);
    if (OUR_SENDER.has(code) || (OUR_SENDER_HERE.has(code) && !isShortCode))
      return { kind: 'down', answer: verdict.answer };
    return DEAD_NUMBER.has(code) ? { kind: 'refused', answer: verdict.answer, bounced: true } : verdict;
  }

  return { name: 'twilio', send: (letter) => post(letter).catch(unreachable) };
}
