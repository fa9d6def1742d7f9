import { createHmac, randomBytes } from 'node:crypto';
import { Outbound } from '../../base/http/outbound.ts';
import { Reply } from '../../base/http/reply.ts';
import { formOf, type ProviderServer, startProviderServer } from './provider-server.ts';
import { Received } from './received.ts';
import { E164 } from './sms-gateway.ts';

export interface TwilioStandIn extends ProviderServer {
  account: { sid: string; token: string; from: string };
  received: Received<{ sid: string; to: string; text: string; validityS: number; callback?: string }>;
  /** Numbers that are refused at once, each with Twilio's code, such as 21211 for a bad number. */
  refusals: Map<string, number>;
  /** Numbers that are accepted, and then reported as undelivered. */
  undeliverable: Set<string>;
  /** `refused`: as Twilio treats a callback URL that it cannot reach. */
  callbacks: { refused: boolean };
}

const hex = (): string => randomBytes(16).toString('hex');
const refuse = (status: number, code: number, message: string): Reply =>
  Reply.json(status, { code, message, more_info: `https://www.twilio.com/docs/errors/${code}`, status });

/** Twilio's "create a Message", and its status callbacks. */
export async function startTwilio(): Promise<TwilioStandIn> {
  const account = { sid: `AC${hex()}`, token: hex(), from: '+15005550006' };
  const received: TwilioStandIn['received'] = new Received();
  const refusals = new Map<string, number>();
  const undeliverable = new Set<string>();
  const callbacks = { refused: false };
  const outbound = new Outbound();

  async function report(url: string, MessageSid: string, To: string): Promise<void> {
    const last: Record<string, string> = undeliverable.has(To)
      ? { MessageStatus: 'undelivered', ErrorCode: '30003' }
      : { MessageStatus: 'delivered' };
    for (const state of [{ MessageStatus: 'sent' }, last]) {
      const fields: Record<string, string> = {
        To,
        From: account.from,
        MessageSid,
        AccountSid: account.sid,
        ...state,
      };
      const signer = createHmac('sha1', account.token).update(url);
      for (const name of Object.keys(fields).sort()) signer.update(name + fields[name]);
      await outbound.request({
        method: 'POST',
        url,
        headers: {
          'content-type': 'application/x-www-form-urlencoded',
          'x-twilio-signature': signer.digest('base64'),
        },
        body: new URLSearchParams(fields).toString(),
      });
    }
  }

  const server = await startProviderServer((request, body) => {
    if (request.headers.authorization !== `Basic ${btoa(`${account.sid}:${account.token}`)}`)
      return refuse(401, 20003, 'Authenticate');
    if (request.method !== 'POST' || request.url !== `/2010-04-01/Accounts/${account.sid}/Messages.json`)
      return refuse(404, 20404, 'The requested resource was not found');
    const { To: to, From, Body: text, StatusCallback: callback, ValidityPeriod } = formOf(request, body);
    const validityS = Number(ValidityPeriod ?? 36_000);
    if (!to) return refuse(400, 21604, "A 'To' number is required");
    if (From !== account.from) return refuse(400, 21660, `'From' does not belong to account ${account.sid}`);
    if (!text) return refuse(400, 21602, 'A body is required');
    if (text.length > 1600) return refuse(400, 21617, 'The body is over 1600 characters');
    if (!Number.isInteger(validityS) || validityS < 1 || validityS > 36_000)
      return refuse(400, 20001, 'Invalid ValidityPeriod');
    if (callback && (callbacks.refused || !URL.canParse(callback)))
      return refuse(400, 21609, 'Invalid StatusCallback');
    const code = E164.test(to) ? refusals.get(to) : 21211;
    if (code) return refuse(400, code, `Cannot send to ${to}`);

    const sid = `SM${hex()}`;
    received.add({ sid, to, text, validityS, callback }, body.length);
    // Like Twilio, it gives up on a callback that fails.
    if (callback) setImmediate(() => void report(callback, sid, to).catch(() => undefined));
    return Reply.json(201, { sid, account_sid: account.sid, to, from: From, body: text, status: 'queued' });
  });

  return {
    ...server,
    account,
    received,
    refusals,
    undeliverable,
    callbacks,
    async close() {
      await server.close();
      await outbound.close();
    },
  };
}
